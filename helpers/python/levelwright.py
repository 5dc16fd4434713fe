"""Connects a Python generator or game to Levelwright. It needs only the standard library.

    import levelwright

    def generate(request):
        return {"metrics": {"area": request["params"]["side"] ** 2}}

    levelwright.serve(
        {"name": "squares", "params": [{"key": "side", "type": "int", "min": 1, "max": 9}],
         "metrics": [{"key": "area"}]},
        generate,
    )
"""

import functools
import json
import math
import os
import sys
import threading
import traceback

PARSE_ERROR = -32700
INVALID_REQUEST = -32600
METHOD_NOT_FOUND = -32601
GAME_ERROR = -32000

_output_lock = threading.Lock()


def serve(description, generate=None, play=None, *, executor=None, concurrency=None):
    """Answers Levelwright's requests until standard input closes.

    `generate` gets a dict of `seed`, `params` and `tables`. It returns a dict of `metrics` and perhaps `content`,
    `tiles` and `image`, or else of `rejected`. `play` also gets `run`, `player` and `content`, and returns a dict
    of `results`. An exception fails only the request that raised it.

    With a `concurrent.futures` executor, Levelwright keeps `concurrency` requests open (by default one for each
    processor), and each is answered when it finishes.
    """
    reserve_stdout()
    description = {"protocol": 1, **description}
    concurrency = concurrency or (1 if executor is None else os.cpu_count() or 1)
    if executor is not None:
        description["concurrency"] = concurrency
    elif concurrency > 1:
        raise ValueError("a concurrency above 1 needs an executor")
    handlers = {"generate": generate, "play": play}

    # A request holds a slot until it is answered. Dask's `shutdown` does not wait that long.
    slots = threading.Semaphore(concurrency)

    def finish(request_id, future):
        try:
            _answer(request_id, future.result)
        finally:
            slots.release()

    for request_id, method, params in _requests():
        handler = handlers.get(method)
        if method == "describe":
            _answer(request_id, lambda: description)
        elif handler is None:
            _send(_error(request_id, METHOD_NOT_FOUND, f"this program has no method {method}"))
        elif executor is None:
            _answer(request_id, functools.partial(handler, params))
        else:
            slots.acquire()
            # An executor that refuses work is broken for good. Its exception ends the program, which is restarted.
            executor.submit(handler, params).add_done_callback(functools.partial(finish, request_id))

    for _ in range(concurrency):
        slots.acquire()


@functools.lru_cache(maxsize=None)
def reserve_stdout():
    """Keeps standard output for answers, and sends all else that is printed to standard error.

    That includes what C libraries print, and processes that start later. `serve` calls this, but workers that
    start before `serve` inherit the real standard output unless you call it first.
    """
    sys.stdout.flush()
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    # This ends any line that the game has left unfinished.
    answers.write(b"\n")
    answers.flush()
    return answers


def _requests():
    """Yields each request's id, method and params, and answers malformed lines itself."""
    for line in sys.stdin.buffer:
        if not line.strip():
            continue
        try:
            request = json.loads(line.decode("utf-8-sig"))
        except ValueError as error:
            _send(_error(None, PARSE_ERROR, f"the request is not JSON: {error}"))
            continue
        if not isinstance(request, dict) or not isinstance(request.get("method"), str):
            _send(_error(None, INVALID_REQUEST, "the request has no method"))
        elif "id" in request:  # JSON-RPC forbids an answer to a notification, which has no id.
            yield request["id"], request["method"], request.get("params", {})


def _answer(request_id, get_result):
    try:
        result = get_result()
        if not isinstance(result, dict):
            raise TypeError(f"the result must be a dict, not {type(result).__name__}")
        line = json.dumps({"jsonrpc": "2.0", "id": request_id, "result": _plain(result, "result")}, allow_nan=False)
    except (Exception, SystemExit) as error:
        traceback.print_exc()
        line = _error(request_id, GAME_ERROR, f"{type(error).__name__}: {error}")
    _send(line)


def _plain(value, path):
    """Turns NumPy's values into Python's, and names any number that JSON cannot hold."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, dict):
        return {key: _plain(item, f"{path}.{key}") for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [_plain(item, f"{path}.{index}") for index, item in enumerate(value)]
    if isinstance(value, float) and not math.isfinite(value):
        raise ValueError(f"{path} is {value}, which JSON cannot hold")
    return value


def _error(request_id, code, message):
    return json.dumps({"jsonrpc": "2.0", "id": request_id, "error": {"code": code, "message": message}})


def _send(line):
    answers = reserve_stdout()
    with _output_lock:
        answers.write(line.encode() + b"\n")
        answers.flush()
