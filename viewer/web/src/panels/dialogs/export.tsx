import type { Page } from "../../page";
import { Row } from "../tabs/rows";

const FORMATS = [
  { extension: ".glb", name: "glTF (.glb)", holds: "the model and its clips" },
  { extension: ".rig", name: "rigcast (.rig)", holds: "everything, without loss" },
  { extension: ".bvh", name: "BVH (.bvh)", holds: "the skeleton and " },
  { extension: ".csv", name: "Table (.csv)", holds: "the joint values of " },
];

export function Export({ page }: { page: Page }) {
  const clip = page.playhead.clip.value?.name;
  return (
    <ul>
      {FORMATS.map(({ extension, name, holds }) => {
        const takesOneClip = extension === ".bvh" || extension === ".csv";
        const save = () => {
          const clips = takesOneClip && clip ? [clip] : [];
          page.dialog.value = undefined;
          void page.files.export({ rig: page.session.rig.value, extension, clips });
        };
        const note = takesOneClip ? holds + (clip ?? "the pose") : holds;
        return <Row key={extension} name={name} note={note} onClick={save} />;
      })}
    </ul>
  );
}
