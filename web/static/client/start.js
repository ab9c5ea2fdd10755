// Loads the client. It imports nothing itself, so that it still runs if the server goes away as the page loads.

const RETRY_MS = 1000;

const serverIsThere = () =>
  fetch(import.meta.url, { method: "HEAD", cache: "no-store" }).then(
    (response) => response.ok,
    () => false,
  );

try {
  await import("./main.js");
} catch (error) {
  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  // If the server is there and a reload has not helped, the fault is in a script.
  if (navigation?.type === "reload" && (await serverIsThere())) throw error;
  document.querySelector("#away")?.removeAttribute("hidden");
  while (!(await serverIsThere())) await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  location.reload();
}

export {};
