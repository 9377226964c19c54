import { PoseService } from "#v1/pose_service";
import type { Page } from "../../page";
import { Entry } from "../controls";
import { Row } from "./rows";

const { saveNamedPose, applyNamedPose, deleteNamedPose } = PoseService.method;

export function Poses({ page: { session } }: { page: Page }) {
  if (!session.model.value) return null;
  const [poses, canEdit] = [session.poses.value, session.canEdit.value];
  const save = (name: string, replace: boolean) =>
    session.change((channel, rig) => channel.call(saveNamedPose, { rig, name, replace }));
  const saveOrAsk = (name: string) => {
    if (!poses.some((pose) => pose.name === name)) return save(name, false);
    const action = { label: "Replace it", run: () => save(name, true) };
    return session.notices.show({ text: `There is a pose named ${name}`, action });
  };
  const apply = (name: string) =>
    session.change((channel, rig) => channel.call(applyNamedPose, { rig, name }));
  const remove = (name: string) =>
    session.change((channel, rig) => channel.call(deleteNamedPose, { rig, name }));
  return (
    <>
      <Entry label="Name this pose" action="Save" disabled={!canEdit} onEnter={saveOrAsk} />
      {poses.length === 0 && <p class="hint">No poses are saved.</p>}
      <ul>
        {poses.map(({ name, user }) => (
          <Row
            key={name}
            name={name}
            note={user}
            disabled={!canEdit}
            onClick={() => apply(name)}
            onRemove={canEdit && (() => remove(name))}
          />
        ))}
      </ul>
    </>
  );
}
