// The Lab tab. It follows wire.js, asking.js and report.js in one module (see dashboard/lab_tab.py),
// and draws in a shadow root to keep its styles.

const POLL_MS = 300;

/** A row for choosing a key and typing its values. */
function axisRow(name) {
  const key = make("select"), values = make("input"), doc = make("small");
  let keys = [];
  key.onchange = () => {
    const chosen = keys.find((each) => each.key === key.value);
    values.value = chosen?.values ?? "";
    values.disabled = !chosen;
    doc.textContent = chosen?.doc ?? "";
  };
  return {
    element: make("div", { className: "axis" },
      make("label", {}, name, key), make("label", {}, "Values", values), doc),
    chosen: () => (key.value ? [[key.value, values.value]] : []),
    fill([name, typed] = ["", ""]) {
      key.value = name;
      key.onchange();
      if (key.value) values.value = typed;
    },
    offer(offered, preferred = "") {
      const names = (list) => list.map((each) => each.key).join();
      const same = names(keys) === names(offered);
      keys = offered;
      if (same) return;
      const groups = [...new Set(keys.map((each) => each.group))].map((label) =>
        make("optgroup", { label },
          ...keys.filter((each) => each.group === label).map((each) => new Option(each.key))));
      key.replaceChildren(new Option("nothing", ""), ...groups);
      key.value = preferred;
      key.onchange();
    },
  };
}

function render({ model, el }) {
  const closed = new AbortController();
  const ask = asker(model, unpack, closed.signal), axes = [axisRow("Vary"), axisRow("And")];
  const rows = make("div", {}, ...axes.map((axis) => axis.element));
  const button = (text, onclick, more) => make("button", { onclick, ...more }, text);
  const title = make("p", { className: "eyebrow" }), origin = make("p", { className: "note origin" }), report = make("div");
  const runs = make("input", { type: "number", value: 100, min: 1 });
  const series = make("input", { type: "checkbox" }), needs = make("small");
  const method = make("select", { onchange: chooseMethod },
    new Option("Morris, to screen", "morris"), new Option("Sobol, to measure", "sobol"));
  const samples = make("input", { type: "number", value: 20, min: 2 });
  const starters = [
    button("Play the sweep", () => start("sweep"), { className: "primary" }),
    button("Find an even game", () => start("balance"),
      { title: "Search, from the lowest value to the highest, for the one at which both sides win as often" }),
    button("Rank the readings", () => start("readings"),
      { title: "Change each reading and stand-in alone, and rank them by their effect" }),
    button("Measure the sensitivity", () => start("sensitivity"),
      { title: "Vary the keys together, each from its lowest to its highest value, and rank them" }),
  ];
  const bar = make("progress"), count = make("small");
  const working = make("p", { className: "working", hidden: true },
    bar, count, button("Stop", () => ask("stop")));
  const problem = make("p", { className: "warning", hidden: true, role: "alert" });
  const answer = make("p", { className: "lead", hidden: true });
  const files = make("p", { className: "actions", hidden: true });
  const earlier = make("select", { onchange: () => ask("show", { number: earlier.selectedIndex }).then(follow) });
  const discard = () => confirm("Discard these results?") && ask("discard").then(follow);

  function say(element, text = "") {
    element.textContent = text;
    element.hidden = !text;
    if (text && element === problem) element.scrollIntoView({ block: "nearest" });
  }

  function showForm() {
    const { keys, sides, name, start } = model.get("form");
    title.textContent = `The rule lab · ${name}`;
    origin.textContent = start;
    const first = keys.find((each) => /^\d/.test(each.values)) ?? keys[0];
    axes[0].offer(keys, first?.key);
    for (const axis of axes.slice(1)) axis.offer(keys);
    starters[1].hidden = sides.length !== 2;
    showNeeds();
  }

  function addAxis() {
    const axis = axisRow("And");
    axes.push(axis);
    axis.offer(model.get("form").keys);
    rows.append(axis.element);
  }

  function chooseMethod() {
    samples.value = method.value === "sobol" ? 256 : 20;
  }

  function showNeeds() {
    const keys = axes.flatMap((axis) => axis.chosen()).length;
    const games = samples.value * (keys + model.get("form").beyondKeys[method.value]);
    needs.textContent = keys ? `Needs ${games.toLocaleString("en")} games.` : "";
  }

  async function start(kind) {
    const vary = axes.flatMap((axis) => axis.chosen());
    const study = { method: method.value, samples: Number(samples.value) };
    const status = await ask("start", { kind, vary, runs: Number(runs.value), series: series.checked, ...study });
    if (status.titles) await follow(status);
    else say(problem, status.error);
  }

  /** Puts the form back as it was when the results on show were asked for. */
  function restore(status) {
    const { vary, runs: games, series: kept } = status.asked ?? {};
    if (!vary) return status;
    while (axes.length < vary.length) addAxis();
    axes.forEach((axis, index) => axis.fill(vary[index]));
    [runs.value, series.checked] = [games, kept];
    showNeeds();
    return status;
  }

  function showWorking({ running = false, done, total }) {
    working.hidden = !running;
    for (const starter of starters) starter.disabled = running;
    if (total) bar.value = done / total;
    else bar.removeAttribute("value");
    count.textContent = total ? `${done} of ${total} games` : "Checking every cell";
  }

  async function follow(status) {
    for (; status.running && !closed.signal.aborted; status = await ask("look")) {
      showWorking(status);
      files.hidden = problem.hidden = answer.hidden = true;
      report.replaceChildren();
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    }
    showWorking({});
    say(problem, status.error);
    say(answer, status.answer);
    report.innerHTML = status.report ?? ""; // made and escaped by the server's template
    files.hidden = !status.report && !(status.titles?.length > 1);
    if (files.hidden) return;
    earlier.replaceChildren(...status.titles.map((text, index) => new Option(`${index + 1}. ${text}`)));
    earlier.selectedIndex = status.number;
    files.replaceChildren(
      make("label", { className: "results" }, "Results", earlier),
      ...(status.files ?? []).map((name) => button(`Save ${name}`, () => download(name))),
      button("Discard", discard), make("small", {}, "Results last until the server stops."));
    if (!status.report) return;
    wireReport(report, async (cell, seed) => {
      say(problem, (await ask("replay", { cell, seed })).error);
    });
  }

  async function download(name) {
    const { text, error } = await ask("download", { name });
    if (error) return say(problem, error);
    saveText(name, text);
  }

  const host = el.appendChild(make("div"));
  host.attachShadow({ mode: "open" }).append(
    make("style", {}, model.get("sheet")),
    make("div", { className: "lab" },
      make("section", { className: "form", onchange: showNeeds, onkeyup: showNeeds },
        title, make("h2", {}, "Change a rule, and see what it does"),
        make("p", { className: "note" },
          "Every combination is played with the same seeds. Type values as 1, 2, 5 or as LOW:HIGH:STEP."),
        origin,
        rows, button("Another key", addAxis, { className: "quiet" }),
        make("p", { className: "actions" }, make("label", {}, "Games for each", runs),
          ...starters.slice(0, 3), make("label", { className: "tick" }, series, "Keep every turn")),
        make("p", { className: "actions" }, make("label", {}, "Samples", samples),
          make("label", { className: "wide" }, "Method", method), starters[3], needs),
        working, problem, answer, files),
      report));
  model.on("change:form", showForm);
  showForm();
  ask("look").then(restore).then(follow);
  return () => closed.abort();
}

export default { render };
