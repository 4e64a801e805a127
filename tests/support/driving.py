"""Drives the real app without a terminal."""

import asyncio
from contextlib import asynccontextmanager

from textual import events

from workbench.tui.app import WorkbenchApp

CHARACTERS = {
    "slash": "/",
    "space": " ",
    "minus": "-",
    "left_square_bracket": "[",
    "right_square_bracket": "]",
}


class Driver:
    def __init__(self, app, pilot):
        self.app, self.pilot = app, pilot

    def __getattr__(self, name):
        return getattr(self.app.workspace, name)

    @property
    def busy(self):
        if self.app._exit:
            return False
        if not self.app.workspace:
            return bool(self.app.input.pending)
        return self.app.input.pending or self.holds_back(events.Event()) or self.session.is_busy

    @property
    def buffers(self):
        return self.session.buffers

    @property
    def problems_found(self):
        return self.session.results.checked.value.problems

    async def settle(self):
        """Until nothing is under way several times in a row: one step may start the next."""
        quiet = 0
        async with asyncio.timeout(120):
            while quiet < 4:
                await self.pilot.pause(0.01)
                quiet = 0 if self.busy else quiet + 1
                while self.busy:
                    await asyncio.sleep(0.02)
        if self.app.workspace and not self.app._exit:
            self.status.update()  # As its timer would, which takes a progress message away.
            await self.pilot.pause(0)

    def send(self, key):
        event = events.Key(key, key if len(key) == 1 else CHARACTERS.get(key))
        self.app.post_message(event)

    async def press(self, *keys):
        for key in keys:
            self.send(key)
            await self.settle()

    async def type(self, text):
        for character in text:
            self.send({"\n": "enter"}.get(character, character))
        await self.settle()

    async def append(self, text):
        """Type at the end of the file in the editor."""
        await self.press("f2")
        self.editors.current.move_cursor(self.editors.current.document.end)
        await self.type(text)

    async def command(self, words):
        await self.press("ctrl+p")
        await self.type(words)
        await self.press("enter")

    @property
    def screen(self):
        return "\n".join(
            strip.text.rstrip() for strip in self.app.screen._compositor.render_strips()
        )

    @property
    def figures(self):
        return self.status.figures.text


@asynccontextmanager
async def opened(folder, size=(140, 40)):
    app = WorkbenchApp(folder)
    async with app.run_test(size=size, notifications=True) as pilot:
        driver = Driver(app, pilot)
        await driver.settle()
        yield driver
        assert not app.workspace or app.workspace.session.jobs.faults == []
