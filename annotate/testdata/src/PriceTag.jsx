export function PriceTag() {
  return (
    <button id="price">42 EUR</button>
  );
}
