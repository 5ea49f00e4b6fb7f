// The moves that a seated person has drawn and not yet made. They outlast a reload or a cut connection.

const KEY = "hue-drawn";

const questionOf = ({ run, name, question }) => JSON.stringify([run, name, question?.side, question?.number, question?.prompt]);

export function keepDrawn(reel, goals) {
  sessionStorage.setItem(KEY, JSON.stringify({ question: questionOf(reel), goals: [...goals] }));
}

/** The goals that were kept for the reel's present question, by figure. */
export function drawnBefore(reel) {
  const kept = JSON.parse(sessionStorage.getItem(KEY));
  return new Map(kept?.question === questionOf(reel) ? kept.goals : []);
}
