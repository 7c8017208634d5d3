// A transcript opens on its latest message, and stays there as new ones come.
const showLatest = () => document.querySelector(".transcript .timeline")?.scrollTo(0, 1e9);
document.addEventListener("htmx:afterSwap", showLatest);
showLatest();
