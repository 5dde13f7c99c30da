// A class page's preview, and its QR code on paper or on a projector.
const frame = document.querySelector(".screen iframe");
if (frame) {
  // The page is laid out at the chosen width, and scaled down where this screen is narrower.
  const fit = () => {
    const width = document.querySelector("[name=width]:checked").value;
    const screens = frame.closest(".screens");
    screens.style.setProperty("--width", `${width}px`);
    screens.style.setProperty("--scale", Math.min(1, screens.clientWidth / width));
  };
  for (const event of ["change", "resize", "pageshow"]) addEventListener(event, fit);
  // Other sites may not be framed.
  frame.addEventListener("load", () => {
    for (const link of frame.contentDocument.links) link.target = "_blank";
  });
  fit();
}

const poster = document.querySelector(".poster");
if (poster) {
  const project = document.getElementById("project");
  project.hidden = !document.fullscreenEnabled;
  project.addEventListener("click", () => poster.requestFullscreen());
  document.getElementById("print").addEventListener("click", () => print());
}
