"""The `trompe` program of the installed package, which can also run models through PyTorch."""

import os
import sys

import trompe._native as native


def main() -> int:
    if "--quiet" in sys.argv:
        # transformers and huggingface_hub draw progress bars of their own.
        os.environ["HF_HUB_DISABLE_PROGRESS_BARS"] = "1"
    return native.run_command_line([os.fsencode(argument) for argument in sys.argv])


if __name__ == "__main__":
    sys.exit(main())
