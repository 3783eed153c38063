"""Pictures to compare with, and stand-ins for the producers of arrays."""

import ctypes

import numpy as np

# No two rows, and no two columns, are alike, even when they are reversed.
FIELD = np.random.default_rng(1).integers(0, 101, (6, 8)).astype("float32")


def assert_shows(viewer, array, expected, high=100):
    """Checks that the array is drawn as the expected field is, from black at 0 to white."""
    assert viewer.show(array, "field", range=(0, high), colormap="gray")
    assert_gray(viewer.snapshot("field"), expected, high)


def assert_gray(picture, expected, high=100):
    gray = np.asarray(expected, dtype="float64") * 255 / high
    assert picture.shape == (*gray.shape, 4)
    np.testing.assert_allclose(picture[..., :3], np.dstack([gray] * 3), atol=1.01)


class Tensor(ctypes.Structure):
    """DLPack's DLManagedTensorVersioned."""

    _fields_ = (
        ("version", ctypes.c_uint32 * 2),
        ("context", ctypes.c_void_p),
        ("deleter", ctypes.CFUNCTYPE(None, ctypes.c_void_p)),
        ("flags", ctypes.c_uint64),
        ("data", ctypes.c_void_p),
        ("device", ctypes.c_int32 * 2),
        ("ndim", ctypes.c_int32),
        ("code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.POINTER(ctypes.c_int64)),
        ("byte_offset", ctypes.c_uint64),
    )


# A capsule does not copy its name.
_TENSOR_NAME, _API_NAME = b"dltensor_versioned", b"dlpack_exchange_api"


def capsule(structure, name):
    signature = ctypes.PYFUNCTYPE(ctypes.py_object, *[ctypes.c_void_p] * 3)
    return signature(("PyCapsule_New", ctypes.pythonapi))(ctypes.addressof(structure), name, None)


class Producer:
    """Offers a NumPy array through __dlpack__. It may claim that the array is on a GPU."""

    def __init__(self, array=FIELD, device=(1, 0), **fields):
        self.array = array
        self.calls = []
        self.deletions = []
        self.tensor = Tensor(
            version=(1, 0),
            deleter=dict(Tensor._fields_)["deleter"](self.deletions.append),
            data=array.ctypes.data,
            device=device,
            ndim=array.ndim,
            code=2,
            bits=8 * array.itemsize,
            lanes=1,
            shape=(ctypes.c_int64 * array.ndim)(*array.shape),
        )
        for name, value in fields.items():
            setattr(self.tensor, name, value)

    def __dlpack_device__(self):
        return tuple(self.tensor.device)

    def __dlpack__(self, **options):
        self.calls.append(options)
        return capsule(self.tensor, _TENSOR_NAME)


_Export = ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.py_object, ctypes.POINTER(ctypes.c_void_p))
_CurrentStream = ctypes.PYFUNCTYPE(
    ctypes.c_int, ctypes.c_int, ctypes.c_int, ctypes.POINTER(ctypes.c_void_p)
)


class _ExchangeApi(ctypes.Structure):
    _fields_ = (
        ("version", ctypes.c_uint32 * 2),
        ("previous", ctypes.c_void_p),
        ("allocate", ctypes.c_void_p),
        ("export", _Export),
        ("unused", ctypes.c_void_p * 2),
        ("current_stream", _CurrentStream),
    )


@_Export
def _export(producer, result):
    result[0] = ctypes.addressof(producer.tensor)
    return 0


@_CurrentStream
def _current_stream(device_type, device, result):
    result[0] = 1000 + device
    return 0


_api = _ExchangeApi(version=(1, 3), export=_export, current_stream=_current_stream)
_later_api = _ExchangeApi(version=(2, 0), previous=ctypes.addressof(_api))


class ExchangingProducer(Producer):
    """Also has DLPack's C exchange API. Its current stream is 1000 plus the device's index."""

    __dlpack_c_exchange_api__ = capsule(_later_api, _API_NAME)


class CudaArray:
    """Offers a NumPy array through the CUDA array interface."""

    def __init__(self, array=FIELD, **entries):
        self.array = array
        self.__cuda_array_interface__ = array.__array_interface__ | entries
