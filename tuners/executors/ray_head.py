"""The process that holds an embedded Ray. `RayCluster` starts it, with a private home."""

import shutil
import sys
import time
from pathlib import Path

from rolltune.tuners.child_process import end_with_parent
from rolltune.tuners.executors.ray_cluster import ADDRESS_FILE


def main(folder: Path) -> None:
    if Path.home() != folder:
        sys.exit("Refusing to start Ray without its private home.")
    end_with_parent()
    import ray

    try:
        ray.init(
            address="local", include_dashboard=False, log_to_driver=False, _temp_dir=str(folder)
        )
        partial = folder / f"{ADDRESS_FILE}.partial"
        partial.write_text(ray.get_runtime_context().gcs_address)
        partial.rename(folder / ADDRESS_FILE)
        while any(node["Alive"] for node in ray.nodes()):
            time.sleep(2)
        raise RuntimeError("Ray's only node has died.")
    except SystemExit:
        ray.shutdown()
        # The parent would do this, unless it was killed.
        shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
