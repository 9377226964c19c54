"""Matrices, as the positions and quaternions that the API takes."""

import numpy as np

from rigcast._arrays import Array
from rigcast._errors import InvalidArgumentError


def split_matrices(matrices: Array, what: str) -> tuple[Array, Array]:
    """The positions and quaternions of 4x4 matrices, of which there may be rows."""
    if not np.allclose(matrices[..., 3, :], [0, 0, 0, 1], atol=1e-6):
        raise InvalidArgumentError(
            f"{what}: the last row of a 4x4 matrix must be 0 0 0 1; is it transposed?"
        )
    return matrices[..., :3, 3], quaternions_of(matrices[..., :3, :3], what)


def quaternions_of(matrices: Array, what: str) -> Array:
    """The nearest rotation to each 3x3 matrix, so that scale and rounding do no harm."""
    if not (np.isfinite(matrices).all() and (np.linalg.det(matrices) > 0).all()):
        raise InvalidArgumentError(f"{what}: the matrix mirrors, flattens or is not finite")
    # The quaternion is the leading eigenvector of this matrix (Davenport's q-method).
    trace = np.trace(matrices, axis1=-2, axis2=-1)[..., None, None]
    transposed = np.swapaxes(matrices, -1, -2)
    axis = (matrices - transposed)[..., [2, 0, 1], [1, 2, 0]]
    davenport = np.block([
        [matrices + transposed - trace * np.eye(3), axis[..., :, None]],
        [axis[..., None, :], trace],
    ])
    quaternions: Array = np.linalg.eigh(davenport)[1][..., -1]
    return np.where(quaternions[..., 3:] < 0, -quaternions, quaternions)
