document.querySelector("#print")?.addEventListener("click", () => window.print());

// The server hangs up on a body that is far too large, and a browser would then show an error of its own.
for (const field of document.querySelectorAll("[data-most]")) {
  field.addEventListener("change", () => {
    const { size } = field.files?.[0] ?? new Blob([field.value]);
    field.setCustomValidity(size > Number(field.dataset.most) ? field.form.dataset.tooLarge : "");
    field.reportValidity();
  });
}

// A changed preview must be seen again before it can be imported.
const preview = document.querySelector("#preview");
preview?.addEventListener("input", () => {
  preview.querySelector("[name=confirm]")?.remove();
  preview.querySelector("#update")?.classList.add("default");
});
preview?.addEventListener("change", ({ target }) => {
  if (target.matches("#reading select") && preview.checkValidity()) preview.requestSubmit();
});
