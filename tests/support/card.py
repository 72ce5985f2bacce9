"""A stand-in for a GPU behind `torch.cuda`, whose memory is counted in live meta tensors."""

import weakref

import torch


class Card:
    """It keeps dead tensors' memory until `empty_cache`, and heeds the process's fraction."""

    def __init__(self, monkeypatch, total=16 << 30):
        self.total, self.fraction, self.live, self.cached, self.fault = total, 1.0, 0, 0, None
        for name in ("mem_get_info", "set_per_process_memory_fraction", "empty_cache"):
            monkeypatch.setattr(torch.cuda, name, getattr(self, name))
        monkeypatch.setattr(torch.cuda, "synchronize", self.synchronize)
        monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
        monkeypatch.setattr(torch.cuda, "current_device", lambda: 0)
        monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)

    def tensor(self, size):
        self.synchronize()
        if self.live + size > self.total * self.fraction:
            raise torch.OutOfMemoryError("CUDA out of memory.")
        tensor = torch.empty(size, dtype=torch.uint8, device="meta")
        self.live += size
        weakref.finalize(tensor, self._note_death, size)
        return tensor

    def mem_get_info(self):
        return self.total - self.live - self.cached, self.total

    def set_per_process_memory_fraction(self, fraction):
        assert isinstance(fraction, float) and 0 <= fraction <= 1
        self.fraction = fraction

    def empty_cache(self):
        self.synchronize()
        self.cached = 0

    def synchronize(self):
        if self.fault:
            raise torch.AcceleratorError(self.fault)

    def _note_death(self, size):
        self.live, self.cached = self.live - size, self.cached + size
