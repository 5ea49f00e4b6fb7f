// Solara runs this file by its name.
// anywidget gives a widget two seconds to load, by this timeout, and after that drops all its
// messages. A busy machine can take longer, and would be left with an empty page.
{
  const timeout = AbortSignal.timeout.bind(AbortSignal);
  AbortSignal.timeout = (milliseconds) => timeout(Math.max(milliseconds, 120000));
}

document.documentElement.lang = "en";

// A tab that is sent to the bare address comes back to its own game. See js/place.js.
if (!location.search && sessionStorage.hueTab) history.replaceState(null, "", `?tab=${sessionStorage.hueTab}`);
