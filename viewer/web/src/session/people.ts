import type { DragList_Drag } from "#v1/watch_service";

/** All dark enough to carry white text. */
const USER_COLORS = [
  "#d63384",
  "#1971c2",
  "#2b8a3e",
  "#7048e8",
  "#804e2e",
  "#b06800",
  "#9c36b5",
  "#5c800d",
];

/** The colour that the desktop viewer gives the same name. */
export function userColor(user: string): string {
  const sum = new TextEncoder().encode(user).reduce((soFar, byte) => (31 * soFar + byte) % 1009, 0);
  return USER_COLORS[sum % USER_COLORS.length];
}

/** The name of what a drag holds. Its further goals only keep things in place. */
export function heldBy({ pins, goals, joints, meshes }: DragList_Drag): string {
  return pins[0] ?? goals[0]?.node ?? joints[0] ?? meshes[0] ?? "";
}
