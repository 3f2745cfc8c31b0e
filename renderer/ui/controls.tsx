import { type LucideIcon, Search } from 'lucide-react';
import type { ComponentProps } from 'react';

interface ButtonProps extends ComponentProps<'button'> {
  look?: 'plain' | 'primary' | 'quiet' | 'danger';
  icon?: LucideIcon;
}

/** With an icon and no text, give it a `title`. */
export function Button({ look = 'plain', icon: Icon, children, className = '', ...props }: ButtonProps) {
  const isIconOnly = children === undefined;
  return (
    <button
      type="button"
      aria-label={isIconOnly ? props.title : undefined}
      className={`button ${look} ${isIconOnly ? 'icon-only' : ''} ${className}`}
      {...props}
    >
      {Icon && <Icon aria-hidden />}
      {children}
    </button>
  );
}

interface FieldProps<Value> {
  label: string;
  value: Value | undefined;
  onChange(value: Value): void;
}

export function SearchField({ label, value = '', onChange }: FieldProps<string>) {
  return (
    <label className="search-field">
      <Search aria-hidden />
      <input
        className="field"
        type="search"
        aria-label={label}
        placeholder={label}
        spellCheck={false}
        value={value}
        onChange={(event) => onChange(event.target.value)}
      />
    </label>
  );
}

interface SelectProps<Value>
  extends FieldProps<Value>,
    Pick<ComponentProps<'select'>, 'onFocus' | 'onPointerEnter'> {
  options: readonly (readonly [value: Value, text: string])[];
}

export function Select<Value extends string>({
  label,
  value,
  onChange,
  options,
  ...events
}: SelectProps<Value>) {
  return (
    <select
      className="field"
      aria-label={label}
      value={value ?? ''}
      onChange={(event) => onChange(event.target.value as Value)}
      {...events}
    >
      {options.map(([option, text]) => (
        <option key={option} value={option}>
          {text}
        </option>
      ))}
      {/* Or the first option would show, as for a filter on a project that has since gone. */}
      {value && !options.some(([option]) => option === value) && <option value={value}>{value}</option>}
    </select>
  );
}
