// One moment of an episode, or one question, as a panel for each seat. All that was written is set as text.
"use strict";
const { renderPanels, renderTranscript } = (() => {
  const opened = { Reasoning: true, Reply: true, Prompt: false, Values: true };
  const ENDINGS = { length: "cut off at the token limit", refusal: "refused" };
  const figure = (value) => String(Number(Number(value).toFixed(3)));

  function element(tag, className, ...children) {
    const made = document.createElement(tag);
    if (className) made.className = className;
    made.append(...children.flat().filter((child) => child));
    return made;
  }

  // It can take the focus, so that the keys scroll a long text.
  const text = (content) => Object.assign(element("pre", "", content || "(empty)"), { tabIndex: 0 });

  // A fold stays as the reader left it from step to step, and a closed one loads no picture.
  function fold(name, aside, content) {
    const summary = element("summary", "", aside ? `${name} · ${aside}` : name);
    const details = element("details", name.toLowerCase(), summary);
    const fill = () => details.open && details.children.length === 1 && details.append(...content());
    summary.addEventListener("click", () => (opened[name] = !details.open));
    details.addEventListener("toggle", fill);
    details.open = opened[name];
    fill();
    return details;
  }

  function image(address, className) {
    const made = Object.assign(element("img", className), { src: address, alt: "The picture that was shown" });
    made.addEventListener("error", () => (made.alt = "This picture's file is missing. It must stay beside the page."));
    return made;
  }

  // A drawn picture is the tiles that changed since the seat's last one.
  function drawn(batch, frames) {
    const { width, height } = frames.at(-1);
    const { side, across, image: sheet } = batch.sheet;
    const canvas = Object.assign(element("canvas", "picture"), { width, height });
    const context = canvas.getContext("2d");
    const tiles = new Map(frames.flatMap((frame) => frame.places.map((place, at) => [place, frame.tiles[at]])));
    const corner = (number, columns) => [(number % columns) * side, Math.floor(number / columns) * side];
    for (const [place, tile] of tiles) {
      context.drawImage(sheet, ...corner(tile, across), side, side, ...corner(place, Math.ceil(width / side)), side, side);
    }
    return canvas;
  }

  // A seat that waits keeps its last picture, dimmed.
  function picture(batch, history, isSequence) {
    const step = history.findLastIndex((panel) => panel.pictures || panel.drawn);
    if (step < 0) return [];
    const panel = history[step];
    const strip = (addresses) => element("div", "frames", addresses.map((address) => image(address)));
    if (isSequence && panel.pictures.length > 1) return [strip(panel.pictures), element("p", "note", "As the model saw them, in order")];
    const frames = history.flatMap((each) => each.drawn ?? []);
    const shown = panel.pictures ? image(panel.pictures.at(-1), "picture") : drawn(batch, frames);
    const before = panel.pictures?.slice(0, -1) ?? [];
    const stored = panel.pictures && "reply" in panel.calls[0];
    const notes = [stored ? "As the model saw it" : panel.calls && !panel.pictures ? "Drawn again, as the run has no picture for this call" : "Drawn again"];
    if (step < history.length - 1) {
      shown.classList.add("earlier");
      notes.push(`from step ${step}`);
    }
    if (before.length) notes.push("after these earlier frames:");
    return [shown, element("p", "note", notes.join(", ")), before.length && strip(before)];
  }

  function exchange(batch, call, place, calls) {
    const part = (each) => (typeof each === "number" ? text(batch.texts[each]) : image(each.picture));
    const prompt = () => call.messages.flatMap((message) => [element("h4", "", String(message.role)), ...message.parts.map(part)]);
    const tokens = (at) => (call.tokens?.[at] == null ? "" : `${call.tokens[at]} tokens`);
    const ending = [tokens(1), Object.hasOwn(ENDINGS, call.finish) && ENDINGS[call.finish]].filter((each) => each).join(", ");
    return [
      calls.length > 1 && element("h4", "", `Call ${place + 1} of ${calls.length}`),
      fold("Prompt", tokens(0), prompt),
      batch.texts[call.reasoning] && fold("Reasoning", "", () => [part(call.reasoning)]),
      "reply" in call && fold("Reply", ending, () => [text(batch.texts[call.reply])]),
    ];
  }

  function move(panel) {
    const entry = (name, value) => element("span", name.toLowerCase(), name, element("b", "", String(value)));
    const played = typeof panel.reward === "number" ? [entry("Action", panel.action ?? "waits"), entry("Reward", figure(panel.reward))] : [];
    const own = "return" in panel ? [...played, entry("Return", figure(panel.return))] : [entry("Action", panel.action ?? "not given")];
    const judged = panel.values ? [entry("Best", bestOf(panel)), entry("Regret", figure(panel.regret))] : [];
    return element("p", "move", own, judged);
  }

  // The values come in order, the best first, and `best` says how many share the first place.
  function bestOf({ values, best, action }) {
    const names = values.slice(0, best).map(([name]) => name);
    if (best === values.length && best > 1) return "any";
    return (names.includes(action) ? action : names[0]) + (best > 1 ? ` or ${best - 1} more` : "");
  }

  function values(panel) {
    const [most, least] = [panel.values[0][1], panel.values.at(-1)[1]];
    const items = panel.values.map(([name, value], place) => {
      const marks = [place < panel.best && "best", name === panel.action && "played"].filter((mark) => mark);
      const item = element("li", marks.join(" "), element("span", "", name, element("i", "", marks.join(", "))), element("b", "", figure(value)));
      item.style.setProperty("--share", most > least ? (value - least) / (most - least) : 1);
      return item;
    });
    const error = panel.error ? `A difference may be wrong by ${figure(panel.error)}.` : panel.error === 0 ? "The values are exact." : "";
    const note = `A value is the return that is still to be expected after that choice. Regret is the best value less that of the choice made. ${error}`;
    return [element("ol", "", items), element("p", "note", note)];
  }

  function keywords({ kind, ...lists }) {
    const line = (name, meaning) => [
      element("dt", "", `${name[0].toUpperCase()}${name.slice(1)}`, element("small", "", meaning)),
      element("dd", name, lists[name].length ? lists[name].map((word) => element("span", "", word)) : "none"),
    ];
    const lines = [line("matched", "in both texts"), line("invented", "only in the description"), line("missed", "only in the reference")];
    return [element("h4", "", kind), element("dl", "keywords", ...lines)];
  }

  function answers(rows) {
    const line = (tag, className, cells) => element("tr", className, cells.map((cell) => element(tag, "", cell)));
    const body = rows.map((row) => line("td", row.same ? "" : "differs", [row.about, row.answer ?? "not given", row.truth]));
    return element("table", "answers", element("thead", "", line("th", "", ["Asked", "Answer", "Truth"])), element("tbody", "", body));
  }

  // All the messages of an episode, each with a link to its step.
  const renderTranscript = (unit, address) =>
    unit.moments.flatMap((panels, step) =>
      panels.filter((panel) => panel.said).map((panel) => {
        const who = Object.assign(element("a", "", `Step ${step}, ${panel.title}`), { href: address(step), title: panel.who });
        return Object.assign(element("li", "said", who, element("q", "", panel.said)), { step });
      }),
    );

  const renderPanels = (batch, unit, step) =>
    unit.moments[step].map((panel, seat) => {
      const seen = picture(batch, unit.moments.slice(0, step + 1).map((panels) => panels[seat]), unit.sequence);
      const alerts = [
        panel.invalid && element("p", "alert invalid", `Invalid: ${panel.invalid}`),
        panel.mistakes && element("p", "alert mistakes", `Mistake: ${panel.mistakes}`),
        panel.blunders && element("p", "alert blunders", `Blunder: ${panel.action} is worth ${figure(panel.regret)} less than ${panel.values[0][0]}.`),
      ];
      const words = [
        panel.values && fold("Values", "", () => values(panel)),
        panel.answers?.length && answers(panel.answers),
        ...(panel.texts ?? []).flatMap(([name, content]) => [element("h4", "", name), text(content)]),
        ...(panel.keywords ?? []).flatMap(keywords),
        ...(panel.calls ?? []).flatMap((...each) => exchange(batch, ...each)),
      ];
      return element(
        "article",
        "panel",
        panel.title && element("h3", "", String(panel.title), panel.who && element("span", "", String(panel.who))),
        ("return" in panel || panel.values) && move(panel),
        alerts,
        panel.said && element("p", "said", element("span", "", "Says"), element("q", "", panel.said)),
        element("div", seen.length ? "halves both" : "halves", element("div", "", seen), element("div", "", words)),
      );
    });

  return { renderPanels, renderTranscript };
})();
