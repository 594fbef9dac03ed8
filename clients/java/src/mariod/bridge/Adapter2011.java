package mariod.bridge;

import mariod.Game;
import mariod.GameInfo.GridShape;

final class Adapter2011 extends Adapter {
    private final View2011 view;
    private final UserMethod setObservationDetails;
    private final UserMethod integrateObservation;
    private final UserMethod giveIntermediateReward;
    private final UserMethod getAction;

    Adapter2011(Interfaces interfaces, View2011 view, Object agent) {
        super(interfaces, view, agent);
        this.view = view;
        setObservationDetails = UserMethod.of(interfaces.agent(), "setObservationDetails");
        integrateObservation = UserMethod.of(interfaces.agent(), "integrateObservation");
        giveIntermediateReward = UserMethod.of(interfaces.agent(), "giveIntermediateReward");
        getAction = UserMethod.of(interfaces.agent(), "getAction");
    }

    @Override
    public void start(Game game) {
        super.start(game);
        tellShape(game.info().grid());
    }

    void tellShape(GridShape shape) {
        setObservationDetails.call(agent, shape.columns(), shape.rows(), shape.marioRow(), shape.marioColumn());
    }

    @Override
    boolean[] consult(Object environment) {
        integrateObservation.call(agent, environment);
        giveIntermediateReward.call(agent, (float) view.tally().reward());
        return (boolean[]) getAction.call(agent);
    }
}
