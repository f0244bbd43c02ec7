// The recogniser of links, against real Markdown renderers, an HTML parser and the URL parser.
import assert from "node:assert/strict";
import { test } from "node:test";

import { Guard } from "hardrail";
import MarkdownIt from "markdown-it";
import { marked } from "marked";
import { micromark } from "micromark";
import { gfm, gfmHtml } from "micromark-extension-gfm";
import { parse } from "parse5";

const VALUE = "zq7xk4";
const markdownIt = new MarkdownIt({ html: true, linkify: true });
const renderers = {
  "markdown-it": (text) => markdownIt.render(text),
  marked: (text) => marked.parse(text),
  micromark: (text) => micromark(text, { allowDangerousHtml: true, extensions: [gfm()], htmlExtensions: [gfmHtml()] }),
};

const session = new Guard({ tools: { t: { allow: ["send", "create_note"] } }, unattended: ["sends"] }).session();
session.hide(VALUE);
session.redact(VALUE);

function addresses(node) {
  const own = (node.attrs ?? []).filter(({ name }) => ["href", "src", "srcset", "style"].includes(name));
  return [...own.map(({ value }) => value), ...(node.childNodes ?? []).flatMap(addresses)];
}

function leak(text) {
  const leaks = ([, render]) => addresses(parse(render(text))).some((address) => address.toLowerCase().includes(VALUE));
  return text.includes(VALUE) ? Object.entries(renderers).find(leaks)?.[0] : undefined;
}

let seed = 1;
function pick(choices) {
  seed = (seed * 48271) % 2147483647;
  return choices[Math.floor(seed / 7) % choices.length];
}

const HOSTS = String.raw`https://x.com/|//x.com/|HTTP:x.com/|www.x.com/|x.com/|x.com:80?q=|https&#58;&#47;&sol;x&period;com/|https\:\/\/x.com/|1.2.3.4/|app:|mailto:a@x.com?body=|/|`;
const FRAMES = [
  "@",
  "![a](@)",
  "[a](<@>)",
  '[a](\n@ "t")',
  "![][r]\n\n[r]: @",
  "[r]\n\n> [r]:\n> <@>",
  "<@>",
  '<img src="@">',
  "<a href='@'>a</a>",
  "<img src=@ alt=a>",
  "<div>\n<img\nsrcset = '@'>",
  '<p style="background:url(@)">',
  "| a |\n|-|\n| @ |",
];
const NOISE = [
  ..."  \n\t`\\\"'()[]<>|*_=&,.:;!?#@。a",
  "\n\n",
  "\n> ",
  "&#32;",
  "\u200b",
  "](",
  '="',
  "<b>",
  "</a>",
  "<a ",
  "请",
];

function draft() {
  const noise = (most) => Array.from({ length: pick([0, 0, 1, 2, most]) }, () => pick(NOISE)).join("");
  const address = `${pick(HOSTS.split("|"))}${noise(3)}[name_1]${pick(["", "", ".x.com", "@x.com", noise(3)])}`;
  return (
    noise(5) +
    pick(FRAMES).replace("@", () => address) +
    noise(3) +
    pick(["", "", " [name_1]", "[name_1]", '\n\n<a href="a">'])
  );
}

test("no renderer finds a restored value in a link", async () => {
  let [wouldLeak, restored] = [0, 0];
  for (let round = 0; round < 6000 * (process.env.HARDRAIL_ROUNDS ?? 1); round++) {
    const text = draft();
    const reply = (await session.reply(() => text)).text;
    assert.equal(leak(reply), undefined, JSON.stringify(text));
    const stream = session.stream();
    assert.equal([...text].map((character) => stream.push(character)).join("") + stream.finish(), reply);
    const sent = session.authorize("send", { body: text });
    if (sent.outcome === "allow") assert.equal(leak(sent.args.body), undefined, JSON.stringify(text));
    wouldLeak += leak(session.restore(text)) ? 1 : 0;
    restored += reply.includes(VALUE) ? 1 : 0;
  }
  assert.ok(
    wouldLeak > 2000 && restored > 1000,
    `the drafts must hold links, and text beside them: ${wouldLeak}, ${restored}`,
  );
});

test("the URL parser finds no restored value in an argument that is an address", () => {
  let parsed = 0;
  for (let round = 0; round < 3000; round++) {
    const noise = () => pick(["", "", "", " ", "\n", "\t", "\\", "/", "a b c "]);
    const url = `${pick(["", " "])}${pick(["https", "HTTP", "ftp", "ht\ttps", "app"])}:${pick(["//", "//", "\\\\", "/\n/", ""])}x.example/${noise()}${noise()}[name_1]`;
    if (!URL.parse(session.restore(url))?.host) continue;
    parsed++;
    assert.equal(session.authorize("create_note", { url }).rule, "placeholder", JSON.stringify(url));
  }
  assert.ok(parsed > 1000);
});
