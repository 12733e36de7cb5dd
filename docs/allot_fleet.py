"""A worker in an Allot fleet. Copy this file into your project. It needs only Python 3.9 or later."""

import collections
import contextlib
import json
import logging
import math
import os
import signal
import socket
import threading
import urllib.error
import urllib.parse
import urllib.request
import uuid
from time import monotonic

log = logging.getLogger("allot")


class Worker:
    """Runs this process's share of a fleet's items.

    run() calls start(item), stop(item) and any step on its own thread, one at a time, so each should take under a second
    or so. stop must not return before the item has stopped. If Allot cannot be reached, a fifth of the lease is left to
    stop everything. If that fails, if stop raises, or if a call hangs for five minutes, the process is ended, since its
    items are about to go to others.

    work             The names of all items. They are sent at the start, and again if Allot has lost them.
    options          Sent with the work, such as {"maxMoves": 4}.
    load             A function that gives an item's load, or None. Without it, the time inside busy() is reported.
    arrived          A function that gives how many jobs have arrived for an item so far. The load is then the time
                     that they need, at one busy() block a job, so that an overloaded worker shows as such.
    through_outages  Keep running while Allot cannot be reached. An item may then run twice.
    drain_seconds    How long SIGTERM waits for the items to be handed over.
    headers          Added to each request, for a gateway.
    profile          Any of address, instanceId, capacity, maxPartitions, host and pattern.
    """

    def __init__(
        self,
        url,
        fleet,
        start,
        stop,
        *,
        work=None,
        options=None,
        load=None,
        arrived=None,
        through_outages=False,
        drain_seconds=20,
        headers=None,
        **profile,
    ):
        self.id = f"{socket.gethostname()}-{uuid.uuid4().hex[:8]}"
        self._url = f"{url.rstrip('/')}/fleets/{urllib.parse.quote(fleet, safe='')}"
        self._path = "/workers/" + urllib.parse.quote(self.id, safe="")
        self._start, self._stop, self._load, self._arrived = start, stop, load, arrived
        self._options, self._through_outages, self._drain_seconds = options, through_outages, drain_seconds
        self._headers, self._profile = {"Content-Type": "application/json", **(headers or {})}, profile
        self._work = None if work is None else list(work)
        self._sent_work = None
        self._lease = 15.0
        self._said = None
        self._measures = False

        self._changed = threading.Condition()  # It guards all that follows.
        self._run = {}  # What Allot last allowed, with the tokens.
        self._held = {}  # What is starting, running or stopping, with its meter.
        self._had = {}
        self._stop_by = self._drain_by = self._lapse_ends = self._stuck_at = math.inf
        self._lapsed = self._hurry = self._ended = False

    def run(self, step=None):
        """Works until SIGTERM, Ctrl-C or drain(). If there is a step, it is called again and again meanwhile."""
        if threading.current_thread() is threading.main_thread():
            for number in (signal.SIGTERM, signal.SIGINT):
                signal.signal(number, lambda *_: self.drain())
        heart = threading.Thread(target=self._beat, name="allot-heartbeat", daemon=True)
        heart.start()
        done = threading.Event()
        threading.Thread(target=self._guard, args=[done], name="allot-guard", daemon=True).start()
        try:
            while monotonic() < self._drain_by and (self._drain_by == math.inf or self._held):
                if not self._obey(wait=step is None) and step:
                    step()
        finally:
            with self._changed:
                self._ended, self._run = True, {}
                self._changed.notify_all()
            while self._obey(wait=False):
                pass
            done.set()
            heart.join(1)
            with contextlib.suppress(OSError):  # The lease ends anyway.
                self._call("DELETE", self._path)

    def drain(self):
        """Hands the items over, and lets run() return."""
        with self._changed:
            self._drain_by, self._hurry = min(self._drain_by, monotonic() + self._drain_seconds), True
            self._changed.notify_all()

    def set_work(self, items):
        """Replaces the list of all items."""
        self._work = list(items)

    def token(self, item):
        """The item's fencing token, or None if it must not run now. Ask before each write, in case of a pause."""
        with self._changed:
            self._check_lease()
            return self._run.get(item)

    @contextlib.contextmanager
    def busy(self, item):
        """Counts the time inside the block as the item's load."""
        self._measures = True
        with self._changed:
            meter = self._held.get(item) or _Meter()
            meter.enter(1)
        try:
            yield
        finally:
            with self._changed:
                meter.enter(-1)

    def _obey(self, wait):
        """Stops or starts one item, and says whether there was one."""
        self._stuck_at = monotonic() + 300
        with self._changed:
            self._check_lease()
            surplus = self._held.keys() - self._run.keys()
            missing = self._run.keys() - self._held.keys()
            if not surplus and not missing:
                if wait:
                    self._changed.wait(min(1, self._stop_by - monotonic()))
                return False
            item = min(surplus or missing)
            self._held.setdefault(item, _Meter())
        if surplus:
            try:
                self._stop(item)
            except Exception:
                log.exception("%s could not be stopped, so the process ends.", item)
                os._exit(70)
            with self._changed:
                del self._held[item]
                self._hurry = True
                self._changed.notify_all()
            return True
        try:
            self._start(item)
        except Exception:
            log.exception("%s could not be started, and will be tried again.", item)
            with self._changed:
                del self._held[item]
                self._run.pop(item, None)
                self._changed.notify_all()
        return True

    def _guard(self, done):
        while not done.wait(0.1):
            with self._changed:
                self._check_lease()
                limit = min(self._stuck_at, self._drain_by + 5, self._lapse_ends if self._lapsed else math.inf)
                if self._held and monotonic() > limit:
                    log.critical("Items could not be stopped in time, so the process ends.")
                    os._exit(70)

    def _check_lease(self):
        if monotonic() >= self._stop_by:
            if self._run:
                log.warning("The lease is ending, so all items stop until Allot answers again.")
                self._had = {item: self._held[item].load if item in self._held else None for item in self._run}
            self._run, self._lapsed, self._stop_by = {}, True, math.inf
            self._lapse_ends = monotonic() + self._lease / 5
            self._changed.notify_all()

    def _beat(self):
        sequence, due = 0, monotonic()
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._hurry or self._ended, due - monotonic())
                self._check_lease()
                # What was held under a lease that broke must not be claimed again, since another may have it now.
                self._changed.wait_for(lambda: self._ended or not (self._lapsed and self._held))
                if self._ended:
                    return
                self._hurry = self._lapsed = False
                meters = {**dict.fromkeys(self._run), **self._held}
                sequence += 1
                beat = {"sequence": sequence, "had": self._had, "draining": self._drain_by < math.inf}
            beat["holds"] = {item: meter and self._weigh(item, meter) for item, meter in meters.items()}
            sent = monotonic()
            try:
                answer = self._call("PUT", self._path, {**self._profile, **beat})
                due = monotonic() + (answer["nextInMs"] / 1000 if self._accept(answer, sent) else 0)
                if not self._send_work(answer["workKnown"]):
                    self._say(answer.get("waiting"))
            except Exception as failure:  # noqa: BLE001 - Whatever went wrong, the heartbeats must go on.
                self._say(f"Calling Allot at {self._url} failed: {failure}")
                due = max(due, monotonic() + self._lease / 30)

    def _accept(self, answer, sent):
        with self._changed:
            self._check_lease()
            self._lease = answer["leaseMs"] / 1000
            stop_by = math.inf if self._through_outages else sent + 0.8 * self._lease
            if self._lapsed or self._ended or monotonic() >= stop_by:
                return False
            self._run, self._stop_by = answer["run"], stop_by
            self._had = {} if self._run else self._had
            self._changed.notify_all()
            return True

    def _send_work(self, is_known):
        """Says whether it had to."""
        work = self._work
        if work is None or (is_known and work is self._sent_work):
            return False
        self._call("PUT", "", {"work": work, "options": self._options, "restore": work is self._sent_work})
        self._sent_work = work
        return True

    def _weigh(self, item, meter):
        try:
            if self._load:
                meter.load = _amount(self._load(item))
            elif self._measures and monotonic() - meter.since >= self._lease / 6:
                arrived = _amount(self._arrived(item)) if self._arrived else None
                with self._changed:
                    meter.read(arrived, by_demand=self._arrived is not None)
        except Exception:
            log.exception("The load of %s is not known.", item)
        return meter.load

    def _say(self, news):
        if news and news != self._said:
            log.warning("%s", news)
        self._said = news

    def _call(self, method, path, body=None):
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(self._url + path, data, self._headers, method=method)
        try:
            with urllib.request.urlopen(request, timeout=self._lease / 5) as reply:
                return json.loads(reply.read() or "null")
        except urllib.error.HTTPError as refusal:
            raise OSError(f"{refusal.code} {refusal.read(500).decode(errors='replace')}") from None


def _amount(value):
    """Allot would refuse the whole heartbeat for a load that is negative or no number."""
    return float(value) if value is not None and 0 <= value <= 1e100 else None


class _Meter:
    """Measures one item, from one reading to the next."""

    def __init__(self):
        self.load = self._arrived = None
        self.since = self._last = monotonic()
        self._open = self._seconds = self._jobs = 0
        self._costs = collections.deque(maxlen=10)

    def enter(self, blocks):
        now = monotonic()
        self._seconds += self._open * (now - self._last)
        self._last, self._open, self._jobs = now, self._open + blocks, self._jobs + (blocks < 0)

    def read(self, arrived, by_demand):
        self.enter(0)
        elapsed = self._last - self.since
        if self._seconds:
            self._costs.append((self._seconds, self._jobs))
        seconds, jobs = (sum(part) for part in zip((0, 0), *self._costs))
        if not by_demand:
            self.load = self._seconds / elapsed
        elif arrived is not None and self._arrived is not None:
            new = max(0, arrived - self._arrived)
            self.load = new / elapsed * seconds / jobs if jobs else None if new else 0
        self.since, self._arrived, self._seconds, self._jobs = self._last, arrived, 0, 0
