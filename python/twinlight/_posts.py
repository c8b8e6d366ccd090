"""The Ray actors of a batch: placing them, giving them lots, and replacing those that are lost."""

from __future__ import annotations

import itertools
import json
import os
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import ray
from ray.exceptions import RayActorError, RayError
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from twinlight import DeviceError, FileError
from twinlight._link import ASSET_ROOT, ERRORS, ClosedError, Link, Message
from twinlight._program import PROGRAM

MOST_LOSSES_IN_A_ROW = 3
SECONDS_BETWEEN_SURVEYS = 5
SECONDS_OF_PATIENCE = 30


def warn(message: str) -> None:
    print(f"warning: {message}", file=sys.stderr, flush=True)


class Place(NamedTuple):
    """Room for one post: a GPU, or a share of a node's CPUs."""

    node: str
    host: str
    slot: int
    slots: int
    threads: int


def places_for(kind: str, threads: int) -> list[Place]:
    """With `threads` at 0, a node's posts share all its CPUs."""
    list_nodes: Callable[[], list[dict[str, Any]]] = ray.nodes  # which has no types
    places = []
    for node in list_nodes():
        if not node["Alive"]:
            continue
        cpus, gpus = (int(node["Resources"].get(name, 0)) for name in ("CPU", "GPU"))
        each = max(1, min(threads, cpus) or cpus // (max(gpus, 1) if kind == "cuda" else 1))
        slots = gpus if kind == "cuda" else cpus // each
        places += [Place(node["NodeID"], node["NodeManagerHostname"], i, slots, each) for i in range(slots)]
    return places


def problem_of_gpu() -> str | None:
    listing = subprocess.run([PROGRAM, "devices", "--json"], capture_output=True, check=True).stdout
    problem: str | None = json.loads(listing)["devices"][1]["problem"]
    return problem


def kind_for_auto() -> str:
    """GPUs if one of them works, as on a single machine."""
    problems = []
    for node, host in {place.node: place.host for place in places_for("cuda", 0)}.items():
        there = NodeAffinitySchedulingStrategy(node, soft=False)
        probe = ray.remote(problem_of_gpu).options(num_cpus=0, num_gpus=1, scheduling_strategy=there).remote()
        try:
            problem = ray.get(probe, timeout=SECONDS_OF_PATIENCE)
        except TimeoutError:  # other jobs hold its GPUs, which speaks for them
            ray.cancel(probe)
            problem = None
        except RayError as error:
            problem = cause_of(error)
        if problem is None:
            return "cuda"
        problems.append(f"{host}: cannot use its GPU: {problem}")
    for problem in dict.fromkeys(problems):
        warn(problem)
    return "cpu"


def cause_of(error: RayError) -> str:
    """Ray's messages hold whole tracebacks, or pages of advice."""
    if isinstance(error, RayActorError):
        return "its Ray actor or its node has died"
    return str(error).strip().splitlines()[-1]


class Relay:
    """The actor. Its process lives for the whole run, so a device starts once."""

    def __init__(self, arguments: Sequence[str], folder: str, asset_root: str, terms: Message) -> None:
        self._start = arguments, folder, asset_root, terms
        self._link: Link | None = None

    def exchange(self, order: Message | None) -> list[Message]:
        """Passes on the order, and waits until the process has something to say."""
        if self._link is None:
            arguments, folder, asset_root, terms = self._start
            try:
                self._link = Link("post", arguments, folder, asset_root)
            except FileError as error:
                return [{"ended": (1, f"{error}; all machines must share a file system")}]
            self._link.send(terms)
        if order:
            self._link.send(order)
        messages: list[Message] = []
        try:
            while message := self._link.receive(0 if messages else None):
                messages.append(message)
        except ClosedError:
            messages.append({"ended": self._link.failure()})
        return messages


@dataclass
class Post:
    number: int
    place: Place
    actor: Any
    orders: dict[int, Message] = field(default_factory=dict)  # unfinished, by their groups
    is_ready: bool = False
    wants: bool = False  # another lot


class Posts:
    """Keeps a post in every place, as nodes come and go. Raises what stops a batch."""

    def __init__(self, arguments: Sequence[str], folder: str, needs: Message) -> None:
        self._arguments, self._folder, self._needs = arguments, folder, needs
        self._numbers = itertools.count()
        self._posts: dict[Place, Post] = {}
        self._calls: dict[Any, Post] = {}  # a post has one at most
        self._idle: deque[Post] = deque()  # these have no work, and no call
        self._orders: deque[Message] = deque()
        self._losses: dict[Place, int] = {}
        self._left_out: set[Place] = set()
        self._last_problem = f"the cluster has no {'GPU' if needs['kind'] == 'cuda' else 'CPU'}"
        self._surveyed = 0.0

    def start(self) -> str:
        """Returns when one is ready, with a description of all."""
        started: float | None = time.monotonic()
        while not any(post.is_ready for post in self._posts.values()):
            self.step()
            if started and time.monotonic() - started > SECONDS_OF_PATIENCE:
                warn("no worker has started yet; other jobs may hold the cluster, as 'ray status' shows")
                started = None
        nodes = len({place.node for place in self._posts})
        noun = "GPU" if self._needs["kind"] == "cuda" else "CPU worker"
        return f"{counted(len(self._posts), noun)} of {counted(nodes, 'Ray node')}"

    def add(self, lots: Iterable[Message]) -> None:
        self._orders.extend({**lot, "after": []} for lot in lots)

    def step(self) -> list[Message]:
        """Waits a second at most. Gives what the leader must hear."""
        if time.monotonic() - self._surveyed > SECONDS_BETWEEN_SURVEYS:
            self._fill_places()
        while self._idle and self._orders:
            self._call(self._idle.popleft())
        news: list[Message] = []
        for call in ray.wait(list(self._calls), timeout=1)[0]:
            post = self._calls.pop(call)
            try:
                news += self._listen(post, ray.get(call))
            except RayError as error:
                self._lose(post, cause_of(error))
        return news

    def close(self) -> None:
        for post in self._posts.values():
            ray.kill(post.actor)

    def _fill_places(self) -> None:
        self._surveyed = time.monotonic()
        for place in places_for(self._needs["kind"], self._needs["threads"]):
            is_free = place not in self._posts and place not in self._left_out
            if is_free and len(self._posts) < self._needs["lots"]:
                self._open(place)
        if not self._posts:
            raise DeviceError(self._last_problem)

    def _open(self, place: Place) -> None:
        number, is_on_gpu = next(self._numbers), self._needs["kind"] == "cuda"
        terms = {**self._needs, "number": number, "threads": place.threads, "stations": place.slots}
        actor = ray.remote(Relay).options(
            num_gpus=int(is_on_gpu),
            num_cpus=0 if is_on_gpu else place.threads,
            scheduling_strategy=NodeAffinitySchedulingStrategy(place.node, soft=False),
        )
        asset_root = os.environ.get(ASSET_ROOT, "")  # an actor has the variables of its node
        self._posts[place] = Post(
            number, place, actor.remote(self._arguments, self._folder, asset_root, terms)
        )
        self._call(self._posts[place])

    def _call(self, post: Post) -> None:
        order = None
        if post.wants and self._orders:
            order = self._orders.popleft()
            post.orders[order["lot"]["group"]], post.wants = order, False
        if post.wants and not post.orders:
            self._idle.append(post)
        else:
            self._calls[post.actor.exchange.remote(order)] = post

    def _listen(self, post: Post, messages: list[Message]) -> list[Message]:
        for message in messages:
            if "wants" in message:
                post.is_ready = post.wants = True
            elif "lot_ended" in message:
                del post.orders[message["lot_ended"]]
            if message.keys() & {"asset", "lot_ended"}:
                self._losses.pop(post.place, None)
        if "ended" not in messages[-1]:
            self._call(post)
        else:
            code, reason = messages[-1]["ended"]
            if code in ERRORS and ERRORS[code] is not DeviceError:
                raise ERRORS[code](reason)
            self._lose(post, reason, is_unfit=code in ERRORS)
        return [message for message in messages if message.keys() & {"asset", "lot_ended"}]

    def _lose(self, post: Post, reason: str, is_unfit: bool = False) -> None:
        ray.kill(post.actor)
        place = post.place
        del self._posts[place]
        for order in post.orders.values():
            self._orders.appendleft({**order, "after": [*order["after"], post.number]})
        self._losses[place] = self._losses.get(place, 0) + 1
        if is_unfit or self._losses[place] == MOST_LOSSES_IN_A_ROW:
            self._left_out.add(place)
        self._last_problem = f"{place.host}: {reason}"
        self._fill_places()
        fate = "is left out" if place in self._left_out else "was lost, and its assets are handed out again"
        warn(f"a worker on {place.host} {fate}: {reason}")


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
