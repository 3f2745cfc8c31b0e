import { Component, type ReactNode, Suspense } from 'react';
import { Failure } from '../ui/messages.tsx';

interface Props {
  /** A fault is forgotten when this changes. */
  place: unknown;
  children: ReactNode;
}

interface State {
  place?: unknown;
  error?: unknown;
}

/** A fault in one screen leaves the frame and the other screens usable. */
export class ScreenBoundary extends Component<Props, State> {
  override state: State = {};

  static getDerivedStateFromError = (error: unknown): State => ({ error });

  static getDerivedStateFromProps = ({ place }: Props, state: State): State =>
    place === state.place ? state : { place, error: undefined };

  override render() {
    return this.state.error ? (
      <Failure error={this.state.error} />
    ) : (
      <Suspense>{this.props.children}</Suspense>
    );
  }
}
