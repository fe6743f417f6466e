document.querySelector("#print")?.addEventListener("click", () => window.print());

// The server hangs up on a body that is far too large, and a browser would then show an error of its own.
for (const field of document.querySelectorAll("[data-most]")) {
  field.addEventListener("change", () => {
    const { size } = field.files?.[0] ?? new Blob([field.value]);
    field.setCustomValidity(size > Number(field.dataset.most) ? field.form.dataset.tooLarge : "");
    field.reportValidity();
  });
}
