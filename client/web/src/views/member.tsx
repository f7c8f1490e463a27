// Who is signed in, and to which course.

import { Code } from "@connectrpc/connect";
import type { JSX } from "preact";
import { holder } from "../server/clients";
import { useFetched } from "../state/task";
import { uploadLimit } from "../state/uploads";

export function SignedIn(): JSX.Element {
  const { result, trouble } = useFetched(() => {
    uploadLimit.value = undefined;
    if (!holder.value.course) return undefined;
    return async (ask) => {
      const { courses } = await import("../course/calls");
      const { caller } = await ask((call) => courses.listAssignments({ pageSize: 1 }, call));
      uploadLimit.value = Number(caller?.uploadBytes ?? 0) || undefined;
      return caller;
    };
  });
  if (trouble.value?.code === Code.Unauthenticated) return <p class="member">Not signed in</p>;
  // The token's own words serve until the course has given its names.
  const { sub, role, course } = holder.value;
  const where = result.value?.courseTitle || course;
  const text = `${result.value?.name || sub}${role ? ` (${role})` : ""}${where ? ` · ${where}` : ""}`;
  return <p class="member" title={`Signed in as ${text}`}>{text}</p>;
}
