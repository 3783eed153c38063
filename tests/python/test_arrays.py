"""What the viewer draws for each kind of array, and which arrays are refused."""

import array
import sys
import weakref

import numpy as np
import pytest

from support import FIELD, CudaArray, ExchangingProducer, Producer, assert_gray, assert_shows

TYPES = ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8"]


class Exported:
    """Hides all of a NumPy array but its DLPack, as it was before version 1."""

    def __init__(self, source):
        self.__dlpack_device__ = source.__dlpack_device__
        self.__dlpack__ = lambda stream=None: source.__dlpack__()


@pytest.mark.parametrize("wrap", [np.asarray, Exported])
def test_types(viewer, wrap):
    for shift, name in enumerate(TYPES):
        values = np.roll(FIELD, shift)
        assert_shows(viewer, wrap(values.astype(name)), values)
    assert_shows(viewer, wrap(FIELD > 50), FIELD > 50, high=1)


@pytest.mark.parametrize("name", [">f4", ">u2", ">f8", "longdouble"])
def test_unusual_numpy_types(viewer, name):
    assert_shows(viewer, FIELD.astype(name), FIELD)


def test_bfloat16(viewer):
    upper_halves = (FIELD.view("uint32") >> 16).astype("uint16")
    assert_shows(viewer, Producer(upper_halves, code=4), FIELD)


@pytest.mark.parametrize("wrap", [np.asarray, Exported, memoryview])
def test_random_strides(viewer, wrap):
    random = np.random.default_rng(2)
    block = random.integers(0, 101, (18, 18, 18)).astype("float32")
    for _ in range(8):
        steps = random.choice([-3, -2, -1, 1, 2, 3], 2)
        view = block.transpose(random.permutation(3))[:: steps[0], :: steps[1], 7][:6, :6]
        assert_shows(viewer, wrap(view), view)


def test_read_only_and_unaligned_arrays(viewer):
    repeated = np.broadcast_to(FIELD[0], FIELD.shape)
    assert_shows(viewer, repeated, repeated)
    records = np.zeros(FIELD.shape, dtype=[("flag", "u1"), ("value", "f4")])
    records["value"] = FIELD
    assert_shows(viewer, records["value"], FIELD)


def test_masked_values_are_drawn_as_nan(viewer):
    viewer.show(np.where(FIELD > 50, np.nan, FIELD), "field", range=(0, 100))
    expected = viewer.snapshot()
    viewer.show(np.ma.masked_greater(FIELD.astype("int32"), 50), "field", range=(0, 100))
    np.testing.assert_array_equal(viewer.snapshot(), expected)


@pytest.mark.parametrize("numpy", [np, None])
def test_lists_and_buffers(viewer, numpy, monkeypatch):
    def show(values, **options):
        with monkeypatch.context() as patch:
            patch.setitem(sys.modules, "numpy", numpy)
            viewer.show(values, "field", range=(0, 100), colormap="gray", **options)
            return viewer.snapshot()

    assert_gray(np.asarray(show(FIELD.tolist())), FIELD)
    for row in array.array("h", [0, 50, 100]), bytes([0, 50, 100]), (0, 50, 100):
        assert_gray(np.asarray(show(row, kind="image")), [[0, 50, 100]])
    for refused in [[1, 2], [3]], [[1], 2], "text", None:
        with pytest.raises(TypeError, match="; pass"):
            show(refused)


def test_dlpack_offset_and_lanes(viewer):
    assert_shows(viewer, Producer(FIELD[:5], byte_offset=FIELD.strides[0]), FIELD[1:])
    assert_shows(viewer, Producer(ndim=1, lanes=8), FIELD)


def test_images_keep_their_pixels(viewer):
    image = np.random.default_rng(3).integers(0, 256, (6, 8, 3), dtype="uint8")
    for layout in image, image.transpose(2, 0, 1), image[np.newaxis]:
        viewer.show(layout, "image")
        picture = viewer.snapshot("image")
        assert picture.dtype == np.uint8
        np.testing.assert_array_equal(picture, np.dstack([image, np.full((6, 8), 255)]))


@pytest.mark.parametrize("faces", [None, [[0, 1, 2], [2, 3, 4]]])
def test_colors_reach_points_and_meshes(viewer, faces):
    positions = np.random.default_rng(4).normal(size=(500, 3))
    for channel in 0, 2:
        viewer.show(positions, "cloud", colors=np.tile(np.eye(3)[channel], (500, 1)), faces=faces)
        picture = viewer.snapshot().astype(int)
        assert (picture[..., channel] > picture[..., 2 - channel] + 40).any()
        assert not (picture[..., 2 - channel] > picture[..., channel] + 40).any()


def test_the_array_may_be_overwritten_at_once(viewer):
    field = FIELD.copy()
    viewer.show(field, "field", range=(0, 100), colormap="gray")
    field[:] = 0
    assert_gray(viewer.snapshot(), FIELD)


def test_no_reference_is_kept(viewer):
    exchanged = ExchangingProducer()
    assert_shows(viewer, exchanged, FIELD)
    assert len(exchanged.deletions) == 1
    for wrap in np.asarray, Exported, CudaArray:
        field = FIELD.copy()
        reference = weakref.ref(field)
        assert_shows(viewer, wrap(field), FIELD)
        del field
        assert reference() is None


@pytest.mark.parametrize(
    ("value", "remedy"),
    [
        (None, "pass a dense array"),
        ("text", "pass a dense array"),
        ({"a": FIELD}, "pass a dense array"),
        ([[1, 2], [3]], "stack its parts"),
        (FIELD.astype("complex64"), r"pass abs\(array\)"),
        (Exported(FIELD.astype("complex64")), r"pass abs\(array\)"),
        (np.zeros(3, "datetime64[s]"), "datetime64.*convert them"),
        (np.zeros(3, "u1,u1"), "convert them"),
        (Producer(code=10, bits=8), "8 bits; convert them"),
        (Producer(device=(10, 0)), "pass a copy on the CPU"),
        (Producer(data=None), "no memory"),
        (Producer(version=(2, 0)), "DLPack 2"),
        (CudaArray(mask=CudaArray()), "mask"),
        (CudaArray(typestr=">f4"), "big-endian"),
        (CudaArray(data=None), "needs a typestr, a shape, and data"),
    ],
)
def test_refusals_say_what_to_pass(viewer, value, remedy):
    with pytest.raises(TypeError, match=f"cannot show this {type(value).__name__}: .*{remedy}"):
        viewer.show(value)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"kind": "picture"}, ValueError, "one of image, volume"),
        ({"kind": "volume"}, ValueError, r"\(6, 8\).*\(D, H, W\)"),
        ({"colormap": "grey scale"}, ValueError, "one of .*gray"),
        ({"range": 1}, TypeError, r"\(low, high\)"),
        ({"range": (0, np.inf)}, ValueError, "finite"),
        ({"name": 1}, TypeError, "name must be a str"),
        ({"colors": "red"}, TypeError, "str as colors"),
        ({"colors": [1, 2]}, ValueError, "does not suit"),
    ],
)
def test_bad_options(viewer, options, error, message):
    with pytest.raises(error, match=message):
        viewer.show(FIELD, **options)
    assert_shows(viewer, FIELD, FIELD)
