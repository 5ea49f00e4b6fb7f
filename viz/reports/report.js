const PAGE = 12;

/** An element with those properties and children. Text is never read as HTML. */
function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** Have the browser save `text` as a file. */
function saveText(name, text) {
  const href = URL.createObjectURL(new Blob([text]));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Save the picture or the data of the chart that `button` belongs to. */
function saveChart(button) {
  const { name, csv } = button.parentElement.dataset, type = button.dataset.save;
  const chart = button.closest("[data-chart]");
  const svg = (chart.querySelector("template")?.content ?? chart).querySelector("svg");
  saveText(`${name}.${type}`, type === "csv" ? csv : new XMLSerializer().serializeToString(svg));
}

/** Bring a report to life. Without `onReplay(cell, seed)`, a game's button shows its command. */
function wireReport(root, onReplay) {
  for (const chooser of root.querySelectorAll("[data-chooser]")) {
    chooser.onchange = () => {
      chooser.closest("section").querySelectorAll("[data-choice]").forEach((part, index) => {
        part.hidden = index !== chooser.selectedIndex;
      });
    };
  }
  for (const button of root.querySelectorAll("[data-save]")) button.onclick = () => saveChart(button);
  wireGames(root.querySelector("[data-games]"), onReplay);
}

function wireGames(section, onReplay) {
  const { sides, labels, reruns, rows, unlisted } = JSON.parse(section.dataset.games);
  const [cells, outcomes, seeds] = section.querySelectorAll("select, input");
  const [previous, next] = section.querySelectorAll("[data-page]");
  const outcomeOf = ([, , winner, , error]) =>
    error ? "failed" : winner ? `${winner} wins` : sides.length ? "draw" : "finished";
  let page = 0;

  cells.append(new Option("all", ""), ...Object.entries(labels).map(([k, v]) => new Option(v, k)));
  outcomes.append(new Option("any", ""), ...[...new Set(rows.map(outcomeOf))].map((o) => new Option(o)));

  function showCommand(line, cell, seed) {
    section.querySelector(".command")?.remove();
    const code = make("code", {}, reruns[cell].replaceAll("\0", seed));
    line.after(make("tr", { className: "command" }, make("td", { colSpan: 5 }, code)));
    getSelection().selectAllChildren(code);
  }

  function lineFor(row) {
    const [cell, seed, winner, turns, error] = row;
    const onclick = () => (onReplay ? onReplay(cell, seed) : showCommand(line, cell, seed));
    const outcome = make("span", { className: `side${sides.indexOf(winner)}` }, outcomeOf(row));
    const line = make("tr", {},
      make("td", { className: "cell" }, labels[cell]),
      make("td", { className: "right" }, seed),
      make("td", { className: "outcome" }, outcome, " ", make("small", {}, error)),
      make("td", { className: "right" }, turns || ""),
      make("td", { className: "right" }, make("button", { onclick }, "Replay")));
    return line;
  }

  function matches() {
    const seed = seeds.value.trim();
    return rows.filter((row) =>
      (!cells.value || row[0] === Number(cells.value)) &&
      (!outcomes.value || outcomeOf(row) === outcomes.value) &&
      (!seed || row[1] === seed));
  }

  function list() {
    const found = matches(), first = page * PAGE, shown = found.slice(first, first + PAGE);
    section.querySelector("tbody").replaceChildren(...shown.map(lineFor));
    previous.disabled = page === 0;
    next.disabled = first + PAGE >= found.length;
    section.querySelector(".paging span").textContent =
      (shown.length ? `${first + 1}–${first + shown.length} of ${found.length}.` : "No such game.") +
      (unlisted ? ` Another ${unlisted} are only in runs.csv; put their seed in a command.` : "");
  }

  for (const filter of [cells, outcomes, seeds]) filter.oninput = () => { page = 0; list(); };
  for (const button of [previous, next]) {
    button.onclick = () => { page += Number(button.dataset.page); list(); };
  }
  list();
}
