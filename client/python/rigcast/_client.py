"""A server, or several that share a database, and the rigs there."""

import numbers
from collections.abc import Mapping, Sequence
from pathlib import Path

from google.protobuf.message import Message
from numpy.typing import ArrayLike

from rigcast import v1
from rigcast._address import RigAddress
from rigcast._connection import Connection, FilePath
from rigcast._errors import warn_caller
from rigcast._files.saving import save_backup
from rigcast._files.transfer import (
    FilePaths,
    FileSender,
    download_asset,
    import_options,
    is_model_text,
    path_list,
    upload_asset,
    whole_file,
)
from rigcast._files.xacro import XacroArgs, default_rig_name, is_xacro, xacro_words
from rigcast._messages import M, Names, message, name_list
from rigcast._rig import Rig

# Clips by name, or for each the number of poses to take from it, or their times in seconds.
ExampleClips = Names | Mapping[str, int | ArrayLike]


class Client:
    """Made by `connect`. Any thread may use it, and a `with` block closes it."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self.server = connection.server
        """HOST:PORT, or several with commas between."""

    @property
    def current_server(self) -> str:
        """The address that answered last, or is to be tried next."""
        return self._connection.servers.current.address

    def __repr__(self) -> str:
        return f"<Client of {self.server}>"

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

    def close(self) -> None:
        """Ends its calls and watches too."""
        self._connection.close()

    def rigs(self) -> list[v1.RigInfo]:
        return list(self.call(v1.ListRigsRequest(), v1.ListRigsResponse).rigs)

    def rig(self, name: str, *, check: bool = True) -> Rig:
        """Raises NotFoundError if there is none, unless `check` is off."""
        rig = Rig(RigAddress(self._connection, name))
        if check:
            rig.info()
        return rig

    def load(
        self,
        model: FilePath | v1.Rig,
        name: str | None = None,
        *,
        floating: bool = False,
        replace: bool = False,
        keep_work: bool = False,
        package_paths: FilePaths = (),
        folder: FilePath = ".",
        xacro_args: XacroArgs = (),
        safety_limits: bool = False,
        keep_gltf_axes: bool = False,
        srdf: FilePaths = (),
        examples: FilePaths | None = None,
        example_clips: ExampleClips = (),
        example_morphs: bool = False,
    ) -> Rig:
        """Loads a model, with the meshes and other files that it names.

        `model` is a .urdf, .xacro, MJCF (.xml, .mjcf), .gltf, .glb, .vrm, .fbx, .bvh, .rig or mesh
        file. It may also be a description, or the text of a URDF, such as a robot_description;
        the relative names in those start at `folder`.

        The name defaults to the file's stem. `floating` puts a free joint above the root, and
        `replace` keeps the values of joints that survive. `keep_work` replaces too, but keeps the
        rig's clips, and changes nothing for an unchanged model. A missing mesh is a RigWarning.
        `srdf` brings excluded pairs and named poses.

        A .xacro file is expanded by the xacro on PATH, with `xacro_args` such as {"arm": "left"}.
        `safety_limits` narrows a URDF's limits to those of its safety controllers, and
        `keep_gltf_axes` leaves its glTF meshes y up.

        The last three make the file one deformable mesh, without its skeleton. Its example shapes
        are other files with the same vertices (or with `examples=[]` none), poses from its clips,
        and its morph targets.
        """
        request = message(
            v1.LoadRigRequest,
            rig=name,
            floating=floating,
            replace=replace or keep_work,
            keep_work=keep_work,
            srdf=[whole_file(path) for path in path_list(srdf)],
            examples=_mesh_examples(examples, example_clips, example_morphs),
            options=import_options(safety_limits, keep_gltf_axes),
        )
        if isinstance(model, v1.Rig) or is_model_text(model):
            xacro_words(xacro_args, None)
            sender = FileSender(self._connection, folder, package_paths)
            if isinstance(model, v1.Rig):
                request.description.CopyFrom(model)
            else:
                request.file = sender.add_text(str(model))
        else:
            path = Path(model)
            sender = FileSender(self._connection, path.parent, package_paths)
            sender.allow_xacro(path, xacro_args)
            request.file = sender.add_model(path)
            if is_xacro(path) and not request.rig:
                request.rig = default_rig_name(Path(request.file))
        reply = sender.call(request, v1.LoadRigResponse)
        warn_caller(reply.warnings)
        return self.rig(reply.rig.name, check=False)

    def whoami(self) -> v1.WhoAmIResponse:
        """The caller's name, role and limits, and the server's version."""
        return self.call(v1.WhoAmIRequest(), v1.WhoAmIResponse)

    def servers(self) -> v1.ListServersResponse:
        """The `servers` that are alive, the owners of the `rigs`, and the `database`'s standbys."""
        return self.call(v1.ListServersRequest(), v1.ListServersResponse)

    def shares(self, rig: str | None = None) -> list[v1.Share]:
        """Those from Rig.share that still work, for one rig or for all."""
        return list(self.call(message(v1.ListSharesRequest, rig=rig), v1.ListSharesResponse).shares)

    def unshare(self, share_id: str) -> None:
        """Revokes a share by its `id`, and disconnects those who use it."""
        self.call(message(v1.RevokeShareRequest, id=share_id), v1.RevokeShareResponse)

    def backup(self, folder: FilePath) -> Path:
        """Copies all the server's data, as of one moment, to a new folder that a server can use.

        Raises DataLossError if the data is damaged. A copy that could be made is still kept.
        """
        return save_backup(self._connection, Path(folder))

    def verify(self) -> v1.VerifyStorageResponse:
        """Reads all that the server stores. The reply's `damage` is empty if all is sound."""
        return self.call(v1.VerifyStorageRequest(), v1.VerifyStorageResponse)

    def upload(self, content: bytes) -> str:
        """Stores an asset, and returns its hash."""
        return upload_asset(self._connection, content)

    def download(self, asset_hash: str) -> bytes:
        return download_asset(self._connection, asset_hash)

    def call(self, request: Message, response: type[M]) -> M:
        """Makes the unary call that takes this request. The pages of a long reply are merged."""
        return self._connection.call_paged(request, response)


def _mesh_examples(
    files: FilePaths | None, clips: ExampleClips, morphs: bool
) -> v1.MeshExamples | None:
    picks = clips if isinstance(clips, Mapping) else dict.fromkeys(name_list(clips), None)
    if files is None and not picks and not morphs:
        return None
    return message(
        v1.MeshExamples,
        # A relative name would start at the main file's folder, not at the working one.
        files=[path.absolute() for path in path_list(() if files is None else files)],
        clips=[
            {"name": clip, "count" if isinstance(pick, numbers.Integral) else "times": pick}
            for clip, pick in picks.items()
        ],
        morph_targets=morphs,
    )


def connect(
    server: str | Sequence[str] | None = None,
    *,
    token: str | None = None,
    tls: bool = False,
    ca_file: FilePath | None = None,
    user: str | None = None,
    timeout: float | None = None,
    retry_for: float = 10,
) -> Client:
    """Makes a client, which connects on its first call.

    Args:
        server: HOST:PORT. For servers that share a database, a list of them, or one text with
            commas; the client leaves a server that fails for another. Default: $RIGCAST_SERVER,
            else 127.0.0.1:7410.
        token: Default: $RIGCAST_TOKEN, else none.
        tls: Connects with TLS, trusting gRPC's default authorities.
        ca_file: PEM certificates to trust in their place; implies `tls`.
        user: Names the caller where no token does. Default: the login name.
        timeout: Seconds for each call, retries included. Watches have none.
        retry_for: Seconds for which a call waits for a server that has gone away. A change that is
            sent again applies once. A server that never answered is not waited for.
    """
    return Client(Connection(server, token, tls, ca_file, user, timeout, retry_for))
