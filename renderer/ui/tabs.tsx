interface TabsProps<Name extends string> {
  label: string;
  names: readonly Name[];
  value: Name;
  onChange(name: NoInfer<Name>): void;
}

export function Tabs<Name extends string>({ label, names, value, onChange }: TabsProps<Name>) {
  return (
    <div
      className="tabs"
      role="tablist"
      aria-label={label}
      onKeyDown={({ key, altKey, currentTarget }) => {
        const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
        if (!step || altKey) return;
        const place = (names.indexOf(value) + step + names.length) % names.length;
        onChange(names[place] ?? value);
        (currentTarget.children[place] as HTMLElement).focus();
      }}
    >
      {names.map((name) => (
        <button
          key={name}
          type="button"
          role="tab"
          aria-selected={name === value}
          tabIndex={name === value ? 0 : -1}
          onClick={() => onChange(name)}
        >
          {name}
        </button>
      ))}
    </div>
  );
}
