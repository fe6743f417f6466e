// Not a module, and in old syntax, so that it runs where the pages cannot. It moves its notice out of their way.
(function () {
  var notice = document.getElementById("old-browser");
  var styles = window.CSS && CSS.supports && CSS.supports("selector(:has(a))") && CSS.supports("height", "1dvh");
  if (!notice || (styles && window.HTMLDialogElement && window.TextDecoderStream)) return;
  notice.removeAttribute("hidden");
  document.body.insertBefore(notice, document.getElementById("page"));
})();
