import { effect, type ReadonlySignal, signal } from "@preact/signals";
import type { Channel } from "../api/channel";
import type { Connection } from "../api/connection";
import { coalesced } from "../api/waiting";

/**
 * A list that the watch does not carry. It is fetched again whenever `subject` changes, and is
 * empty while that is undefined. A failure leaves it as it was, since the watch reports those.
 */
export function fetchedList<Subject, Item>(
  connection: Connection,
  subject: ReadonlySignal<Subject | undefined>,
  fetchItems: (channel: Channel, subject: Subject) => Promise<Item[]>,
  pauseMs = 200,
): ReadonlySignal<Item[]> {
  const items = signal<Item[]>([]);
  const refresh = coalesced(async () => {
    const [channel, wanted] = [connection.channel.peek(), subject.peek()];
    if (!channel || wanted === undefined) return;
    const fetched = await fetchItems(channel, wanted).catch(() => undefined);
    if (fetched && subject.peek() !== undefined) items.value = fetched;
  }, pauseMs);
  effect(() => {
    if (subject.value === undefined) items.value = [];
    else if (connection.channel.value) refresh();
  });
  return items;
}
