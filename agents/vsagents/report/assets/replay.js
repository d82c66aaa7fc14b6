// Choosing, loading and moving through episodes. Nothing is loaded until it is asked for.
"use strict";
(() => {
  const $ = (id) => document.getElementById(id);
  const { folder, runs } = JSON.parse($("replay-list").textContent);
  if (!runs.length) return;
  const KEPT_FILES = 8;
  const MARKS = ["invalid", "mistakes", "blunders"];
  const files = new Map();
  const arrived = new Map();
  let now = null; // what is shown: run, part, entries, place, batch, unit, step
  let timer = null;
  let queue = Promise.resolve();

  window.replayFile = (name, content) => arrived.set(name, content);

  async function load(name) {
    if (files.has(name)) return files.get(name);
    const script = Object.assign(document.createElement("script"), { src: `${folder}/${name}.js` });
    await new Promise((settle) => document.head.append(Object.assign(script, { onload: settle, onerror: settle })));
    script.remove();
    const content = arrived.get(name);
    if (!arrived.delete(name)) throw new Error(`The replay needs the folder ${decodeURIComponent(folder)} beside this page.`);
    if (content.sheet) {
      content.sheet.image = await new Promise((settle, fail) => {
        const sheet = Object.assign(new Image(), { src: content.sheet.url, onload: () => settle(sheet) });
        sheet.onerror = () => fail(new Error("The pictures of this episode are damaged."));
      });
    }
    if (files.size >= KEPT_FILES) files.delete(files.keys().next().value);
    files.set(name, content);
    return content;
  }

  // Commands run in the order given, so quick keys are neither lost nor overtaken while a file loads.
  function command(action) {
    queue = queue.then(async () => {
      try {
        await action();
        $("trouble").hidden = true;
      } catch (error) {
        pause();
        Object.assign($("trouble"), { hidden: false, textContent: error.message });
      }
    });
  }

  function fill(select, labels, chosen = 0) {
    select.replaceChildren();
    labels.forEach((label, place) => select.add(new Option(label, place)));
    select.value = chosen;
  }

  function marked(name, invalid, mistakes, blunders) {
    const counted = (count, word) => count && `${count} ${word}${count > 1 ? "s" : ""}`;
    return [name, invalid && `${invalid} invalid`, counted(mistakes, "mistake"), counted(blunders, "blunder")].filter((each) => each).join(" · ");
  }

  function listParts(run, chosen) {
    fill($("part"), runs[run].parts.map((part) => marked(part.title, ...part.counts)), chosen);
  }

  async function open(run, part, place = 0, step = 0) {
    if (!runs[run].parts.length) throw new Error("This run has recorded nothing yet.");
    const entries = await load(runs[run].parts[part].file);
    const entry = entries[place];
    const batch = await load(entry.file);
    const unit = batch.units[entry.index];
    if (now?.run !== run || now.part !== part) {
      listParts(run, part);
      const label = (each) => marked([each.index, each.outcome].filter((text) => text !== "").join(": "), ...MARKS.map((mark) => each[mark].length));
      fill($("unit"), entries.map(label));
    }
    now = { run, part, entries, place, batch, unit };
    [$("run").value, $("part").value, $("unit").value] = [run, part, now.place];
    $("open").hidden = true;
    $("stage").hidden = $("unit").parentNode.hidden = false;
    $("about").textContent = runs[run].parts[part].about;
    $("remark").textContent = unit.note ?? "";
    const named = unit.question ? [] : [["for --episode", `${runs[run].parts[part].name}/${entry.index}`]];
    $("facts").textContent = [...unit.facts, ...named].map((fact) => fact.join(": ")).join(" · ");
    $("transcript").replaceChildren(...renderTranscript(unit, (at) => address("", at)));
    $("talk").hidden = !$("transcript").children.length;
    for (const mark of MARKS) $(mark).disabled = !runs[run].parts.some((each) => each[mark]);
    await show(step);
  }

  const isEpisode = () => !now.unit.question;
  // The transport moves through an episode's steps, or through a part's questions.
  const position = () => (isEpisode() ? [now.step, now.unit.moments.length - 1] : [now.place, now.entries.length - 1]);

  async function show(step) {
    now.step = Math.max(0, Math.min(step, now.unit.moments.length - 1));
    const panels = renderPanels(now.batch, now.unit, now.step);
    // Without this wait, the page would jump at each step while its pictures load.
    await Promise.allSettled(panels.flatMap((panel) => [...panel.querySelectorAll("img")]).map((image) => image.decode()));
    $("panels").replaceChildren(...panels);
    markSaid();
    const [at, last] = position();
    const entry = now.entries[now.place];
    const end = entry.finished ? `End, after ${at} steps` : `Stopped at step ${at}`;
    $("position").value = isEpisode() ? (at < last ? `Step ${at} of ${last}` : end) : `Question ${entry.index}`;
    Object.assign($("slider"), { max: last, value: at });
    if (!timer) remember();
  }

  // The transcript follows the step, and leaves the page where it is.
  function markSaid() {
    const lines = [...$("transcript").children];
    for (const line of lines) line.setAttribute("aria-current", line.step === now.step ? "step" : "false");
    const first = lines.find((line) => line.step === now.step);
    if (first) $("transcript").scrollTop = first.offsetTop - $("transcript").clientHeight / 3;
  }

  // The address names what is shown, so that it can be passed on or reloaded. The menu adds its section to that.
  function address(section, step = now.step) {
    const shown = [now.run, runs[now.run].parts[now.part].name, now.entries[now.place].index, step];
    return `#replay=${shown.map(encodeURIComponent).join(",")}${section ? `&section=${section}` : ""}`;
  }

  function remember() {
    try {
      history.replaceState(null, "", address());
    } catch {
      // Some browsers limit how often the address may change.
    }
  }

  function closeStage() {
    now = null;
    $("stage").hidden = $("unit").parentNode.hidden = true;
    $("open").hidden = false;
  }

  // The focus goes there too, since what had it is now hidden or far away.
  function bringIntoSight(target) {
    $("replay").focus({ preventScroll: true });
    target.scrollIntoView();
  }

  // The run, part, place and step that a link names. One to something that is not here opens nothing else instead.
  async function find(link) {
    // Unlike decodeURIComponent, this does not fail on a link that was cut short.
    const decode = (text) => new URLSearchParams(`text=${text.replaceAll("+", "%2B")}`).get("text");
    const absent = (what) => new Error(`This link is to ${what}, which is not in this report.`);
    const [run, name, index, step = "0"] = link.split(",").map(decode);
    const whole = (text) => (/^\d+$/.test(text) ? Number(text) : -1);
    if (!runs[whole(run)]) throw absent(`run ${run}`);
    const { parts } = runs[whole(run)];
    const part = parts.findIndex((each) => each.name === name);
    if (part < 0) throw absent(name || "a task and game");
    const entries = await load(parts[part].file);
    const place = index === undefined ? 0 : entries.findIndex((entry) => entry.index === whole(index));
    if (place < 0) throw absent(`number ${index} of ${name}`);
    const { moments } = (await load(entries[place].file)).units[entries[place].index];
    if (!moments[whole(step)]) throw absent(`step ${step} in number ${index} of ${name}`);
    return [whole(run), part, place, whole(step)];
  }

  // On a small screen the menus would push the picture out of sight.
  const stageTop = () => $(matchMedia("(max-width: 50rem)").matches ? "stage" : "replay");

  async function recall() {
    const [, link, section] = location.hash.match(/^#replay=(.*?)(?:&section=(.*))?$/) ?? [];
    if (link === undefined) return;
    pause();
    try {
      await open(...(await find(link)));
    } catch (error) {
      closeStage();
      bringIntoSight($("replay"));
      throw error;
    }
    if (!$(section)) return bringIntoSight(stageTop());
    history.replaceState(null, "", address(section));
    $(section).scrollIntoView();
  }

  function followMenu(event) {
    const section = event.target.closest("a[href^='#']")?.getAttribute("href").slice(1);
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    // A link to what the address already names would change nothing, and so lead nowhere.
    if (section?.startsWith("replay=") && location.hash === `#${section}`) return command(recall);
    if (!now || !$(section)) return;
    event.preventDefault();
    pause();
    history.pushState(null, "", address(section === "replay" ? "" : section));
    $(section).scrollIntoView();
  }

  const clamp = (value, most) => Math.max(0, Math.min(value, most));
  const turnTo = (place) => open(now.run, now.part, clamp(place, now.entries.length - 1));
  const goTo = (at) => (isEpisode() ? show(at) : turnTo(at));
  const stepBy = (count) => goTo(position()[0] + count);

  // The nearest marked step in that direction, through all the run's parts and round again.
  async function jump(mark, direction) {
    const { parts } = runs[now.run];
    for (let turn = 0; turn <= parts.length; turn += 1) {
      const part = (now.part + parts.length + turn * direction) % parts.length;
      if (!parts[part][mark]) continue;
      const places = (await load(parts[part].file)).flatMap((entry, place) => entry[mark].map((step) => [place, step]));
      const ahead = ([place, step]) => turn > 0 || direction * (place - now.place || step - now.step) > 0;
      const found = direction > 0 ? places.find(ahead) : places.findLast(ahead);
      if (!found) continue;
      await open(now.run, part, ...found);
      return $("panels").querySelector(`.alert.${mark}`).scrollIntoView({ block: "nearest" });
    }
  }

  function pause() {
    clearTimeout(timer);
    timer = null;
    $("play").textContent = "Play";
  }

  function tick() {
    const [at, last] = position();
    if (at < last) {
      timer = setTimeout(() => command(async () => timer && (await stepBy(1), tick())), 1000 / $("pace").value);
      $("play").textContent = "Pause";
    } else {
      pause();
      remember();
    }
  }

  async function togglePlay() {
    if (timer) return pause(), remember();
    const [at, last] = position();
    if (at === last) await goTo(0);
    tick();
  }

  const byHand = (action) => (event) => {
    const value = Number(event.target.value);
    command(() => (pause(), action(event.shiftKey ? -1 : 1, value)));
  };
  const KEYS = new Map(Object.entries({
    arrowleft: byHand(() => stepBy(-1)),
    arrowright: byHand(() => stepBy(1)),
    home: byHand(() => goTo(0)),
    end: byHand(() => goTo(position()[1])),
    p: byHand(() => turnTo(now.place - 1)),
    n: byHand(() => turnTo(now.place + 1)),
    i: byHand((direction) => jump("invalid", direction)),
    m: byHand((direction) => jump("mistakes", direction)),
    b: byHand((direction) => jump("blunders", direction)),
    " ": () => command(togglePlay),
  }));

  for (const [id, key] of Object.entries({ back: "arrowleft", forward: "arrowright", play: " ", invalid: "i", mistakes: "m", blunders: "b" })) {
    $(id).onclick = KEYS.get(key);
  }
  $("open").onclick = byHand(async () => {
    await open(Number($("run").value), Number($("part").value));
    bringIntoSight(stageTop());
  });
  $("part").onchange = byHand((_, part) => open(Number($("run").value), part));
  $("unit").onchange = byHand((_, place) => turnTo(place));
  $("slider").oninput = byHand((_, at) => goTo(at));
  // Runs on the same seeds have the same episodes, so another run opens at the same place.
  $("run").onchange = byHand(async (_, run) => {
    const part = now ? runs[run].parts.findIndex((each) => each.name === runs[now.run].parts[now.part].name) : -1;
    if (part < 0) {
      listParts(run);
      closeStage();
      return open(run, 0);
    }
    return open(run, part, clamp(now.place, (await load(runs[run].parts[part].file)).length - 1), now.step);
  });
  // After a click, Space is to play and not to click again.
  $("replay").addEventListener("click", (event) => event.detail && event.target.matches("button, summary") && $("replay").focus({ preventScroll: true }));

  document.addEventListener("keydown", (event) => {
    const action = KEYS.get(event.key.toLowerCase());
    const { top, bottom } = $("stage").getBoundingClientRect();
    const elsewhere = !now || top > innerHeight || bottom < 0 || event.ctrlKey || event.metaKey || event.altKey;
    const scrolls = event.target.matches("pre") && event.target.scrollHeight > event.target.clientHeight && ["Home", "End", " "].includes(event.key);
    if (!action || elsewhere || scrolls || (event.key === " " && event.target.matches("button, select, summary"))) return;
    event.preventDefault();
    action(event);
  });

  fill($("run"), runs.map((run) => run.name));
  listParts(0);
  document.addEventListener("click", followMenu);
  addEventListener("hashchange", () => command(recall));
  command(recall);
})();
