// Sorts the summary by the column whose heading is clicked. Rows with no value go last.
for (const button of document.querySelectorAll('#summary button'))
  button.onclick = () => {
    const head = button.parentNode, body = head.closest('table').tBodies[0];
    const sign = head.ariaSort == 'ascending' ? -1 : 1;
    const key = row => row.cells[head.cellIndex]?.dataset.key || '';
    const compare = (a, b) =>
      head.className == 'text' ? a.localeCompare(b, undefined, {numeric: true}) : a - b;
    for (const other of head.parentNode.cells) other.ariaSort = null;
    head.ariaSort = sign > 0 ? 'ascending' : 'descending';
    body.append(...[...body.rows].sort((a, b) => !key(a) - !key(b) || sign * compare(key(a), key(b))));
  };
