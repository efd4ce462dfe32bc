"""One image, from the start of the process to its features in a file, against a timm script."""

import subprocess
import sys
import tempfile
from functools import partial

from timing import PROGRAM, best_seconds, print_table

TRAINED = {
    "vgg16": "vgg16.tv_in1k",
    "resnet50": "resnet50.a1_in1k",
    "inception_v3": "inception_v3.tv_in1k",
    "densenet121": "densenet121.tv_in1k",
}
TIMM_SCRIPT = """
import sys, numpy, timm, torch
from PIL import Image
model = timm.create_model(sys.argv[1], pretrained=True).eval()
transform = timm.data.create_transform(**timm.data.resolve_model_data_config(model))
with torch.inference_mode():
    features = model.forward_features(transform(Image.open("image.png").convert("RGB"))[None])
numpy.save("peer.npy", features.numpy())
"""


def main() -> None:
    rows = []
    with tempfile.TemporaryDirectory() as directory:
        run = partial(subprocess.run, cwd=directory, check=True, capture_output=True)
        run([PROGRAM, "draw", "zollner", "--out", "image.png"])
        for name, timm_name in TRAINED.items():
            command = [PROGRAM, "features", "image.png", "--model", name, "--out", "own.npy"]
            own = best_seconds(partial(run, command))
            # Offline, so that the script does not wait for the hub.
            script = ["env", "HF_HUB_OFFLINE=1", sys.executable, "-c", TIMM_SCRIPT, timm_name]
            peer = best_seconds(partial(run, script), 2)
            rows.append([name, peer, own, f"{peer / own:.0f}×"])
    print_table(["One image, seconds", "timm script", "trompe", "Ratio"], rows)


if __name__ == "__main__":
    main()
