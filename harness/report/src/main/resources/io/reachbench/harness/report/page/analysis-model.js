// The data of an analysis page.

const analysis = JSON.parse(document.getElementById('results').textContent);
const bindings = [];
