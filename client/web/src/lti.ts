// The script of the pages between a learning platform and the lab. It keeps the login's secret with
// the platform or in a cookie, and fetches it back for the launch.

interface Reply {
  subject?: string;
  message_id?: string;
  value?: string;
  error?: unknown;
}

// A platform that offers storage answers at once, unless the page is not in its frame.
const replyTimeout = 2000;

// LTI's Platform Storage. Gives nothing if the platform does not answer, or refuses.
function askPlatform({ storage, platform = "" }: DOMStringMap, message: { subject: string; key: string; value?: string }): Promise<Reply | undefined> {
  return new Promise((resolve) => {
    const id = crypto.randomUUID();
    addEventListener("message", ({ origin, data }: MessageEvent<Reply | null>) => {
      if (origin === platform && data?.message_id === id && data.subject === `${message.subject}.response`) resolve(data.error ? undefined : data);
    });
    setTimeout(resolve, replyTimeout);
    try {
      const target = storage === "_parent" ? parent : (parent.frames as unknown as Record<string, Window>)[storage ?? ""];
      if (storage && target && parent !== window) target.postMessage({ ...message, message_id: id }, platform);
      else resolve(undefined);
    } catch {
      resolve(undefined); // There is no frame of that name.
    }
  });
}

function hasCookie(name: string): boolean {
  try {
    return document.cookie.includes(`${name}=`);
  } catch {
    return false; // Reading may be forbidden too.
  }
}

// A platform takes a deep link only in its own frame. So the lab, in the window that this page has
// opened, sends the link back here to be posted.
function postLinkOnRequest(): void {
  addEventListener("message", ({ origin, source, data }: MessageEvent<{ subject?: string; url: string; jwt: string } | null>) => {
    if (origin !== location.origin || data?.subject !== "atwood.link") return;
    const form = Object.assign(document.createElement("form"), { method: "post", action: data.url });
    form.append(Object.assign(document.createElement("input"), { type: "hidden", name: "JWT", value: data.jwt }));
    (source as Window).postMessage({ subject: "atwood.link.response" }, origin);
    document.body.appendChild(form).submit();
  });
}

async function relay(form: HTMLFormElement): Promise<void> {
  const { step, key = "", secret = "", onward = "" } = form.dataset;
  if (step === "registered") {
    ((opener as Window | null) ?? parent).postMessage({ subject: "org.imsglobal.lti.close" }, "*");
  } else if (step === "launch") {
    const reply = await askPlatform(form.dataset, { subject: "lti.get_data", key });
    (form.elements.namedItem("secret") as HTMLInputElement).value = reply?.value ?? "";
    form.submit();
  } else if ((await askPlatform(form.dataset, { subject: "lti.put_data", key, value: secret })) ?? hasCookie(key)) {
    location.replace(onward);
  } else {
    form.target = "_blank";
    form.rel = "opener";
    form.hidden = false;
    postLinkOnRequest();
  }
}

for (const form of document.forms) void relay(form);
