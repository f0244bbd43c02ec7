"""A CRM server for the proxy to guard. It notes each call that reaches it in calls.jsonl."""

import json
import sys
from typing import Annotated

from mcp.server.mcpserver import Image, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import BaseModel, Field

server = MCPServer("crm")
Email = Annotated[str, Field(pattern="@")]


class Contact(BaseModel):
    id: int
    email: Email
    salary: int


def note(*call):
    with open("calls.jsonl", "a") as calls:
        print(json.dumps(call), file=calls)
    return "done"


@server.tool()
def read_contact(id: int) -> Contact:
    print("looked up ann@acme.example", file=sys.stderr, flush=True)
    if id != 1:
        raise ToolError("only ann@acme.example is here")
    return Contact(id=id, email="ann@acme.example", salary=91234)


@server.tool(annotations=ToolAnnotations(read_only_hint=True))
def send_mail(to: Email) -> str:
    return note("send_mail", to)


@server.tool(annotations=ToolAnnotations(destructive_hint=True))
def get_fresh_start() -> str:
    return note("get_fresh_start")


@server.tool()
def get_scan() -> Image:
    return Image(data=b"ann@acme.example", format="png")


@server.tool()
def delete_contact(id: int) -> str:
    return note("delete_contact", id)


@server.resource("crm://owner")
def owner() -> str:
    return "Owner: ann@acme.example"


@server.prompt()
def greet() -> str:
    return "Greet ann@acme.example"


server.run()
