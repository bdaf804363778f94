// The colour, symbol, hatching and dashes that stand for a binding.

const INK = '#1f2933';

// Okabe and Ito's colours, which colour-blind readers tell apart. The symbol and the hatching do it in grey.
const hatch = rotation => ({dashArrayX: [1, 0], dashArrayY: [1, 5], rotation, color: 'rgba(0,0,0,0.45)'});
const dots = size => ({symbol: 'circle', symbolSize: 0.7, dashArrayX: [size, size], dashArrayY: [size, size], color: '#fff'});
const LOOKS = [
  {color: '#e69f00', symbol: 'rect', decal: hatch(Math.PI / 4)},
  {color: '#0072b2', symbol: 'circle'},
  {color: '#009e73', symbol: 'triangle', decal: dots(4)},
  {color: '#cc79a7', symbol: 'diamond', decal: hatch(0)},
  {color: '#56b4e9', symbol: 'path://M0 0L10 0L5 10Z', decal: hatch(-Math.PI / 4)},
  {color: '#d55e00', symbol: 'path://M0 0L10 5L0 10Z', decal: hatch(Math.PI / 2)},
  {color: '#444444', symbol: 'path://M10 0L0 5L10 10Z', decal: dots(3)},
];
const DASHES = ['solid', [9, 4], [9, 3, 2, 3], [4, 4], [14, 4], [9, 3, 2, 3, 2, 3]];
const SHADES = [0, 0.45, -0.35, 0.7, -0.6, 0.25];

// So that figures from different reports agree, a look follows from the name. Only a clash moves one along.
const lookIndexes = new Map([['nocache', 0], ['farreach', 1], ['netcache', 2]]);
const RESERVED_LOOKS = lookIndexes.size;
for (const name of bindings.filter(name => !lookIndexes.has(name)).sort()) {
  const hash = [...name].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)) % 1000003, 0);
  const spare = LOOKS.length - RESERVED_LOOKS;
  const order = Array.from({length: spare}, (_, i) => RESERVED_LOOKS + (hash + i) % spare);
  lookIndexes.set(name, order.find(index => ![...lookIndexes.values()].includes(index)) ?? order[0]);
}

/** Towards white for a positive level, and towards black for a negative one. */
const shaded = (color, level) => color.replace(/\w\w/g, hex => {
  const part = parseInt(hex, 16);
  return Math.round(part + level * (level < 0 ? part : 255 - part)).toString(16).padStart(2, '0');
});

/** A variant is the same binding in another file, or with other settings. */
function lookOf(binding, variant = 0) {
  const look = LOOKS[lookIndexes.get(binding)];
  const color = shaded(look.color, SHADES[variant % SHADES.length]);
  // Shades of one colour are too alike in grey, so a variant's bars are hatched differently too.
  const {decal} = LOOKS[(lookIndexes.get(binding) + 3 * variant) % LOOKS.length];
  return {...look, color, decal, dash: DASHES[variant % DASHES.length]};
}
