"""The disk space that is kept for recording failures."""

import shutil
from functools import partial

import pytest

from rolltune.service.store.errors import DiskFull, explained
from rolltune.service.store.reserve import Reserve
from support.disks import fill, small_disk


@pytest.fixture
def disk(tmp_path):
    with small_disk(tmp_path):
        if not tmp_path.is_mount():
            pytest.skip("Mounting a small disk needs root.")
        yield tmp_path


def store(file, size):
    try:
        file.write_bytes(bytes(size))
    except OSError as error:
        raise explained(error) from None


def test_many_records_fit_on_a_disk_that_another_writer_keeps_full(disk):
    (reserve := Reserve(disk)).restore()
    for number in range(10):
        fill(disk / "ballast")
        assert shutil.disk_usage(disk).free == 0
        reserve.draw_on(partial(store, disk / f"record-{number}", 100_000))
    assert [file.stat().st_size for file in disk.glob("record-*")] == [100_000] * 10


def test_a_spent_reserve_gives_the_error_and_is_restored_once_there_is_room(disk):
    (reserve := Reserve(disk)).restore()
    fill(disk / "ballast")
    with pytest.raises(DiskFull):
        reserve.draw_on(partial(store, disk / "too-large", 3_000_000))
    (disk / "ballast").unlink()
    reserve.restore()
    fill(disk / "ballast")
    reserve.draw_on(partial(store, disk / "record", 2_000_000))
    assert (disk / "record").stat().st_size == 2_000_000
