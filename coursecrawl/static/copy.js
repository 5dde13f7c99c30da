// Adds a copy button to each feed address. The pages work without it.
for (const box of document.querySelectorAll(".address")) {
  const link = box.querySelector("a");
  const button = box.querySelector("button");
  // Where no public address was configured, the one that this page came from is the better guess.
  if ("guessed" in box.dataset && location.protocol.startsWith("http")) link.textContent = link.href;
  const label = button.textContent;
  button.hidden = false;
  button.addEventListener("click", () => {
    getSelection().selectAllChildren(link);
    // navigator.clipboard is missing on plain http, which school servers often use.
    if (!document.execCommand("copy")) return;
    getSelection().removeAllRanges();
    button.textContent = button.dataset.done;
    setTimeout(() => (button.textContent = label), 2000);
  });
}
