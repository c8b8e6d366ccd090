"""Arrays on their way in and out. PyTorch is used only if the caller has imported it."""

import functools
import math
import sys
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _core
from ._errors import UsageError

# As DLPack numbers them.
_HOST, _CUDA = 1, 2
_LEGACY_STREAM = 1


class GpuArray(np.lib.mixins.NDArrayOperatorsMixin):
    """A result in a GPU's memory. DLPack shares it without a copy, as in `torch.from_dlpack(array)`.

    In all else it acts as the NumPy array that `numpy()` gives, so code that reads it serves both devices.
    """

    __slots__ = ("_array", "_on_host")

    def __init__(self, array: _core.Array) -> None:
        self._array = array
        self._on_host: NDArray[Any] | None = None

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self._array.shape)

    @property
    def dtype(self) -> np.dtype[Any]:
        return np.dtype(self._array.dtype)

    @property
    def ndim(self) -> int:
        return len(self._array.shape)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def nbytes(self) -> int:
        return self.size * self.dtype.itemsize

    @property
    def device(self) -> str:
        return f"cuda:{self._array.gpu}"

    def numpy(self) -> NDArray[Any]:
        """The copy on the host, made by the first call. It is read-only, as the GPU would miss a change."""
        if self._on_host is None:
            copy = np.empty(self.shape, self.dtype)
            self._array.copy_to(copy)
            copy.flags.writeable = False
            self._on_host = copy
        return self._on_host

    def __dlpack_device__(self) -> tuple[int, int]:
        return _CUDA, self._array.gpu

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> object:
        if dl_device is not None and dl_device[0] == _HOST and copy is not False:
            return self.numpy().copy().__dlpack__()
        if copy or dl_device not in (None, self.__dlpack_device__()):
            raise BufferError(f"it can be shared on {self.device}, or copied to the host")
        return self._array.capsule(max(stream or 0, 0))

    @property
    def __cuda_array_interface__(self) -> dict[str, object]:
        data = self._array.address(_LEGACY_STREAM), False
        return {"version": 3, "shape": self.shape, "typestr": self.dtype.str, "data": data, "stream": 1}

    @property
    def __array_interface__(self) -> dict[str, object]:
        """Without the strides, Pillow would look for a buffer."""
        return self.numpy().__array_interface__ | {"strides": self.numpy().strides}

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.numpy(), dtype) if copy else np.asarray(self.numpy(), dtype)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **keywords: Any) -> Any:
        def on_host(values: tuple[Any, ...]) -> tuple[Any, ...]:
            return tuple(value.numpy() if isinstance(value, GpuArray) else value for value in values)

        if "out" in keywords:
            keywords["out"] = on_host(keywords["out"])
        if "where" in keywords:
            keywords["where"] = np.asarray(keywords["where"])
        return getattr(ufunc, method)(*on_host(inputs), **keywords)

    def __getattr__(self, name: str) -> Any:
        # Probing for another protocol must not cost a copy.
        if not hasattr(np.ndarray, name):
            raise AttributeError(name)
        return getattr(self.numpy(), name)

    def __getitem__(self, key: Any) -> Any:
        return self.numpy()[key]

    def __setitem__(self, key: Any, value: Any) -> None:
        raise UsageError("a result on a GPU is read-only here; change np.array(it), or torch.from_dlpack(it)")

    def __iter__(self) -> Iterator[Any]:
        return iter(self.numpy())

    def __len__(self) -> int:
        return self.shape[0]

    def __reduce__(self) -> tuple[Any, ...]:
        return np.array, (self.numpy(),)

    def __repr__(self) -> str:
        return f"GpuArray(shape={self.shape}, dtype={self.dtype}, device={self.device!r})"


Array = NDArray[Any] | GpuArray


def wrapped(arrays: dict[str, NDArray[Any] | _core.Array]) -> dict[str, Array]:
    return {name: GpuArray(one) if isinstance(one, _core.Array) else one for name, one in arrays.items()}


def stream_handle(stream: Any, gpu: int | None) -> int:
    """Of a stream of PyTorch or CuPy, or of PyTorch's current one."""
    if gpu is None:
        return 0
    if stream is None:
        torch = sys.modules.get("torch")
        if torch is None or not torch.cuda.is_initialized():
            return 0
        stream = torch.cuda.current_stream(gpu)
    return int(getattr(stream, "cuda_stream", getattr(stream, "ptr", stream)))


def _is_tensor(values: object) -> bool:
    return "torch" in sys.modules and isinstance(values, sys.modules["torch"].Tensor)


def on_host(values: Any, dtype: DTypeLike | None = None) -> NDArray[Any]:
    if _is_tensor(values):
        values = (values.float() if str(values.dtype) == "torch.bfloat16" else values).numpy(force=True)
    elif type(values).__module__ == "cupy":
        values = values.get()
    return np.asarray(values, dtype, order="C")


@functools.cache
def _sides_of(form: str) -> tuple[int | None, ...]:
    return tuple(int(side) if side.isdigit() else None for side in form.split(" x "))


def check_shape(name: str, shape: tuple[int, ...], *forms: str) -> None:
    """A form is such as "N x 3", where a letter stands for any length."""
    for form in forms:
        sides = _sides_of(form)
        if len(sides) == len(shape) and all(a in (None, b) for a, b in zip(sides, shape, strict=True)):
            return
    raise UsageError(f"{name}: expected {' or '.join(forms)} numbers, and got the shape {shape}")


def points(name: str, values: Any, gpu: int | None, stream: int) -> object:
    """N x 3 floats. Those that are on this GPU stay there."""
    if _is_tensor(values) and values.is_cuda and values.get_device() == gpu:
        check_shape(name, tuple(values.shape), "N x 3")
        torch, tensor = sys.modules["torch"], values.detach()
        if tensor.dtype != torch.float32 or not tensor.is_contiguous():
            own = torch.cuda.ExternalStream(stream, gpu) if stream else torch.cuda.default_stream(gpu)
            with torch.cuda.stream(own):
                tensor = tensor.float().contiguous()
        return torch.utils.dlpack.to_dlpack(tensor)
    if hasattr(values, "__dlpack_device__") and tuple(values.__dlpack_device__()) == (_CUDA, gpu):
        check_shape(name, tuple(values.shape), "N x 3")
        if values.dtype != np.float32 or getattr(values, "__cuda_array_interface__", {}).get("strides"):
            return shaped(name, values, np.float32, "N x 3")
        return values.__dlpack__(stream=stream or _LEGACY_STREAM)
    return shaped(name, values, np.float32, "N x 3")


def shaped(name: str, values: Any, dtype: DTypeLike | None, *forms: str) -> NDArray[Any]:
    array = on_host(values, dtype)
    check_shape(name, array.shape, *forms)
    return array
