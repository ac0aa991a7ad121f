"""The loopback Discord, with an application's install settings and refusals of any request."""

from aiohttp import web
from simcord.http import router

from tests.kit.loopback import Loopback, _json

APPLICATION = "/oauth2/applications/@me"


class Portal(Loopback):
    def __init__(self):
        super().__init__()
        self.application = {}
        """Fields to add to the application's description."""
        self.refusals = {}
        """By the end of a path: the status, code and message to answer with."""
        self.retry_after = 0

    async def _rest(self, request):
        path = request.match_info["path"]
        for end, (status, code, message) in self.refusals.items():
            if path.endswith(end):
                return _json(
                    {"code": code, "message": message, "retry_after": self.retry_after}, status
                )
        if path == APPLICATION:
            return _json(router.dispatch(self.backend, "GET", path) | self.application)
        return await super()._rest(request)

    async def _gateway(self, request):
        if "/gateway" in self.refusals:
            return web.Response(status=self.refusals["/gateway"][0])
        return await super()._gateway(request)
