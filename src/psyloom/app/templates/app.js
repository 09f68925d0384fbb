"use strict";
(() => {
{% include "shared.js" %}
{% include "files.js" %}
{% include "form.js" %}
{% include "runs.js" %}
{% include "studies.js" %}
})();
