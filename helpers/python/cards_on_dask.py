"""Plays the game of cards.py on a Dask cluster, with the same results.

    pip install "dask[distributed]"
    levelwright connect -o cards.ron -- python3 cards_on_dask.py [SCHEDULER_ADDRESS]

Without an address it starts two workers on this computer. Dask spends some milliseconds on each task, so a
cluster pays off only for a game whose plays take much longer than these do.
"""

import contextlib
import sys

from distributed import Client, LocalCluster

import cards
import levelwright


def local_cluster():
    # The scheduler serves HTTP even without a dashboard, so that port is kept on the loopback interface too.
    no_dashboard = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    return LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", scheduler_kwargs=no_dashboard)


def main():
    # Local workers inherit standard output, so it is reserved before they start.
    levelwright.reserve_stdout()
    with contextlib.ExitStack() as stack:
        if len(sys.argv) > 1:
            client = stack.enter_context(Client(sys.argv[1]))
            # Workers on other computers need the game's code.
            for module in (levelwright, cards):
                client.upload_file(module.__file__)
        else:
            client = stack.enter_context(Client(stack.enter_context(local_cluster())))

        # Two open requests for each thread keep a worker busy while its last answer travels.
        concurrency = 2 * max(1, sum(client.nthreads().values()))
        # Levelwright has its own cache, and repeats a request only to see whether the answer changes.
        executor = client.get_executor(pure=False)
        levelwright.serve(cards.DESCRIPTION, play=cards.play, executor=executor, concurrency=concurrency)


if __name__ == "__main__":
    main()
