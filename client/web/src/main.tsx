import { render } from "preact";
import { followDrafts } from "./state/editing";
import { followAddressBar } from "./state/setup";
import { keepTime } from "./state/playback";
import { keepRunsCurrent } from "./state/runs";
import { App } from "./views/app";
import { keepFocus } from "./views/focus";
import "./style.css";
import "./course/course.css";
import "./fit/fit.css";

followAddressBar();
followDrafts();
keepRunsCurrent();
keepTime();
keepFocus();
render(<App />, document.body);
