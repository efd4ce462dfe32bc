import resource
import signal
import subprocess
import sys


def capped(trompe, *arguments, megabytes=500, file_bytes=None, **options):
    """Runs the program with ten seconds of processor time and this much memory."""

    def set_limits():
        resource.setrlimit(resource.RLIMIT_DATA, (megabytes << 20,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
        if file_bytes is not None:
            # Writes then fail as on a full disk.
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (file_bytes,) * 2)

    return trompe(*arguments, "--threads", 2, preexec_fn=set_limits, **options)


def peak_megabytes(trompe, *arguments):
    """A small process starts the program, since a child inherits its parent's peak."""
    script = (
        "import resource, subprocess, sys;"
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [sys.executable, "-c", script, trompe.path, *map(str, arguments), "--threads", "2"]
    return int(subprocess.check_output(command)) / 1024
