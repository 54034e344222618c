// Asks the server for the room's news, which is much cheaper than rerunning the page to find out.
const EVERY_MS = 700;

export default function ({ data, setTriggerValue }) {
  clearInterval(window.nmtvizRoom);
  window.nmtvizRoom = setInterval(async () => {
    const news = await fetch("nmtviz-room").then((answer) => answer.json()).catch(() => null);
    if (!news) return;
    if (data.turn !== null && news.turn !== data.turn) return setTriggerValue("turned", news.turn);
    const total = Object.values(news.votes).reduce((a, b) => a + b, 0);
    for (const count of document.querySelectorAll("[data-votes]")) {
      count.textContent = news.votes[count.dataset.votes] ?? 0;
      count.parentElement.style.setProperty("--w", count.textContent / (total || 1));
    }
  }, EVERY_MS);
  const own = window.nmtvizRoom;
  return () => clearInterval(own);
}
