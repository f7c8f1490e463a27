// What someone who has only a keyboard needs in every view.

// A browser drops the focus when the control that has it is removed or disabled: a link to another view, say, or a
// button while its call is under way. It then goes to the nearest part of the page that is left, and back to the control
// if that is enabled again before another key is pressed.
export function keepFocus(): void {
  let usesKeys = false;
  let trail: EventTarget[] = []; // The control, and all that holds it.
  let standIn: HTMLElement | undefined;
  const follow = (event: Event): void => {
    if (event.type !== "focusin") usesKeys = event.type === "keydown";
    else if (event.target === standIn) return;
    trail = usesKeys ? event.composedPath() : [];
  };
  for (const type of ["keydown", "pointerdown", "focusin"]) addEventListener(type, follow, { capture: true });

  const restore = (): void => {
    const [control] = trail;
    const { activeElement, body } = document;
    if (!(control instanceof HTMLElement) || control === body || ![body, control, standIn].some((each) => each === activeElement)) return;
    if (control.isConnected && !control.matches(":disabled")) {
      if (activeElement === standIn) control.focus({ preventScroll: true });
      return;
    }
    const isLeft = (each: EventTarget): each is HTMLElement => each instanceof HTMLElement && each.isConnected && each.matches("main, main :not(:disabled)");
    standIn = trail.find(isLeft) ?? document.querySelector("main") ?? undefined;
    if (!standIn || standIn === activeElement) return;
    const place = standIn;
    if (place.tabIndex < 0) {
      place.tabIndex = -1;
      place.addEventListener("blur", () => place.removeAttribute("tabindex"), { once: true });
    }
    place.focus({ preventScroll: true });
  };
  new MutationObserver(restore).observe(document.body, { subtree: true, childList: true, attributeFilter: ["disabled"] });
}

const scrollers = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    if (!target.isConnected) scrollers.unobserve(target);
    const overflows = target.scrollHeight > target.clientHeight + 1 || target.scrollWidth > target.clientWidth + 1;
    if (overflows && getComputedStyle(target).overflowX !== "visible") target.setAttribute("tabindex", "0");
    else target.removeAttribute("tabindex");
  }
});

// A font that arrives can widen a formula without changing the size of its box.
document.fonts.addEventListener("loadingdone", () => document.querySelectorAll("[data-scrolls]").forEach(scrollByKeys));

// Lets Tab reach a box of text for as long as it needs scrolling. It serves as a `ref`; call it again if the text changes.
export function scrollByKeys(box: Element | null): void {
  if (!box) return;
  box.setAttribute("data-scrolls", "");
  scrollers.unobserve(box);
  scrollers.observe(box);
}
