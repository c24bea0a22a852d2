import numpy as np

import cardenvs
from cardenvs.play.gpu.arrays import uploaded
from cardenvs.play.step import arrays_of

TABLES = 77  # the last block is not full


def twins(game, moves=0, tables=TABLES, events=0):
    """The same batch on the CPU and on the GPU."""
    both = [game.batch(tables, seed=3, device=name, events=events) for name in ("cpu", "cuda")]
    for batch in both:
        for _ in range(moves):
            batch.step(batch.random_actions())
    return both


def assert_same(on_cpu, on_gpu):
    if isinstance(on_cpu, cardenvs.Step):
        for pair in zip(arrays_of(on_cpu), arrays_of(on_gpu), strict=True):
            assert_same(*pair)
    else:
        fetched = on_gpu.copy_to_host()
        np.testing.assert_array_equal(fetched, on_cpu, strict=True)
        assert on_cpu.tobytes() == fetched.tobytes()


def assert_all_assemble(emulator):
    from cuda.bindings import nvjitlink

    for ptx in emulator.ptx.values():
        linker = nvjitlink.create(1, ["-arch=sm_90"])
        nvjitlink.add_data(linker, nvjitlink.InputType.PTX, ptx.encode(), len(ptx), "kernel")
        nvjitlink.complete(linker)
        assert nvjitlink.get_linked_cubin_size(linker) > 0
        nvjitlink.destroy(linker)


class Foreign:
    """Another library's array: a view of a NumPy array, laid out on the GPU as it is here."""

    def __init__(self, gpu, view, **interface):
        whole = view if view.base is None else view.base
        self.whole = uploaded(gpu, np.frombuffer(whole, np.uint8))
        self.offset = view.ctypes.data - whole.ctypes.data
        self.__cuda_array_interface__ = {
            "shape": view.shape,
            "typestr": view.dtype.str,
            "strides": view.strides,
            "data": (self.whole.__cuda_array_interface__["data"][0] + self.offset, False),
            "version": 2,
        } | interface

    def copy_to_host(self):
        about = self.__cuda_array_interface__
        content = self.whole.copy_to_host()
        return np.ndarray(about["shape"], about["typestr"], content, self.offset, about["strides"])
