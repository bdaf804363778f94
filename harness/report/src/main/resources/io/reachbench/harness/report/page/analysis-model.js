// The data of an analysis page.

const analysis = pageData;
const bindings = [];
