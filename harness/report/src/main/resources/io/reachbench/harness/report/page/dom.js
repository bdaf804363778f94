// The page's data and elements. Text reaches the page only through el(), and so never as markup.

const pageData = JSON.parse(document.getElementById('results').textContent);

/** el('p.note', {title: 'x'}, 'text', child). Children that are null, false or empty are left out. */
function el(selector, ...children) {
  const [tag, ...classes] = selector.split('.');
  const node = document.createElement(tag);
  node.classList.add(...classes);
  if (children[0]?.constructor === Object) Object.assign(node, children.shift());
  node.append(...children.flat(Infinity).filter(child => child != null && child !== false && child !== ''));
  return node;
}

function section(id, title, lead, ...children) {
  return el('section', {id}, el('h2', title), lead && el('p.lead', lead), children);
}

function table(columns, rows) {
  const filled = filledColumns(columns, rows);
  const kind = column => column.numeric ? '.number' : column.prose ? '.prose' : '';
  return el('div.scroll', {tabIndex: 0}, el('table',
    el('thead', el('tr', filled.map(column => el('th' + kind(column), {scope: 'col'}, column.name)))),
    el('tbody', rows.map((_, i) => el('tr', filled.map(column => el('td' + kind(column), column.cells[i])))))));
}

/** A labelled drop-down list that calls back with the index chosen. */
function picker(label, names, chosen, onChange) {
  const select = el('select', names.map(name => el('option', name)));
  select.selectedIndex = chosen;
  select.onchange = () => onChange(select.selectedIndex);
  return el('label.picker', label, select);
}
