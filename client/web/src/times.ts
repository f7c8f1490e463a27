// Times in the reader's own zone, which is always named.

export const zone = new Intl.DateTimeFormat().resolvedOptions().timeZone;

const style = new Intl.DateTimeFormat(undefined, { year: "numeric", month: "short", day: "numeric", hour: "2-digit", minute: "2-digit", timeZoneName: "short" });

export function dateText(date: Date): string {
  return style.format(date);
}

// The server writes the times in its sentences in UTC.
export function withLocalTimes(text: string): string {
  return text.replace(/\b(\d{4}-\d\d-\d\d) (\d\d:\d\d(?::\d\d)?) UTC\b/g, (whole, day: string, time: string) => {
    const date = new Date(`${day}T${time}Z`);
    return Number.isNaN(date.getTime()) ? whole : dateText(date);
  });
}
